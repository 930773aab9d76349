/** How genres look: a name, an icon, and the colour of their family. */

import { el } from "./dom.js";
import { ICONS, icon } from "./icons.js";

/** @import { IconName } from "./icons.js" */

/** @type {[colour: string, icons: Record<string, IconName>][]} */
const FAMILIES = [
  [
    "#c2571a",
    {
      news: "newspaper",
      blog: "pen",
      guide: "signpost",
      review: "star",
      recipe: "pot",
      paper: "cap",
      fiction: "feather",
    },
  ],
  ["#2f6fd0", { documentation: "manual", encyclopedia: "book", faq: "help", code: "code", legal: "scales" }],
  ["#8452cf", { discussion: "bubble", qa: "solved" }],
  ["#cb3d7a", { product: "bag", catalog: "grid" }],
  ["#11838f", { index: "list", search: "search" }],
  ["#957208", { landing: "house", profile: "person", job: "briefcase", event: "calendar" }],
  ["#d13b3b", { media: "play" }],
  ["#667085", { tool: "sliders", login: "lock", error: "warning" }],
];

/** @type {Map<string, {colour: string, icon: IconName}>} */
const LOOKS = new Map(
  FAMILIES.flatMap(([colour, icons]) => Object.entries(icons).map(([genre, icon]) => [genre, { colour, icon }])),
);

/** @type {{colour: string, icon: IconName}} */
const OWN_LOOK = { colour: "#2b8150", icon: "tag" };

/** @param {string} genre a shipped genre, which is translated, or one of the user's own, which is shown as typed */
export function genreName(genre) {
  return (LOOKS.has(genre) && chrome.i18n.getMessage(`genre_${genre}`)) || genre;
}

/**
 * The genre's colour, which carries white and shows on light and dark alike, and its icon's name and path data.
 * @param {string} genre
 */
export function genreLook(genre) {
  const look = LOOKS.get(genre) ?? OWN_LOOK;
  return { ...look, path: ICONS[look.icon] };
}

/** @param {string} genre */
export function genreChip(genre) {
  const look = genreLook(genre);
  return el("span", { class: "chip genre", style: `--tint: ${look.colour}` }, icon(look.icon), genreName(genre));
}
