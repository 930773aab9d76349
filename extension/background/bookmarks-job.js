/** Runs one plan at a time, keeps its progress in storage, and takes it up again after the browser was closed. */

import { indexOf, readTree } from "../organise/tree.js";
import { t } from "../shared/i18n.js";
import { recall, remember } from "../shared/local.js";
import { Mover } from "./bookmarks-moves.js";

/** @import { Changes, Run } from "../organise/state.js" */

const RESUME_ALARM = "organise";
const LOCK = "organise";
const SAVE_EVERY_MS = 200;
/** Chromium writes its bookmarks to disk two and a half seconds after a change. */
const SETTLE_MS = 5000;

/** Cleared only by a new wish, since the click on Cancel may be what wakes the worker and so resumes the job. */
let cancelled = false;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let settling;

/** @param {Changes} changes */
export function startJob(changes) {
  return launch(async () => {
    const snapshot = await readTree();
    const index = indexOf(snapshot);
    const moves = changes.moves.filter(({ id, from }) => index.get(id)?.parent.id === from);
    /** @type {Run} */
    const run = {
      goal: "apply",
      phase: "running",
      settled: false,
      started: Date.now(),
      done: 0,
      total: moves.length,
      left: 0,
      made: {},
      removed: [],
    };
    // One write, so that no crash leaves this snapshot beside the last job's progress.
    await chrome.storage.local.set({ organiseJob: { ...changes, moves, snapshot }, organiseRun: run });
    return run;
  });
}

/** @param {{goal: Run["goal"]}} wish */
export function continueJob({ goal }) {
  return launch(async () => {
    const run = await recall("organiseRun");
    return run && { ...run, goal };
  });
}

export function cancelJob() {
  cancelled = true;
}

/** Go on with a job that was cut short, or that ended so lately that the browser may have lost the end of it. */
export function resumeJob() {
  return navigator.locks.request(LOCK, async () => {
    const run = await recall("organiseRun");
    if (run && !run.settled && run.phase !== "stopped") await work(run);
    else await settle(run);
  });
}

/** Whether changes to the bookmarks may be this extension's own doing. */
export async function jobIsActive() {
  return (await recall("organiseRun"))?.settled === false;
}

/**
 * Resolves once the work has begun.
 * @param {() => Promise<Run | undefined>} prepare
 * @returns {Promise<void>}
 */
async function launch(prepare) {
  if ((await recall("organiseRun"))?.phase === "running") throw new Error(t("organiseBusy"));
  cancelled = false;
  return new Promise((begun, failed) => {
    navigator.locks
      .request(LOCK, async () => {
        const run = await prepare();
        begun();
        if (run) await work(run);
      })
      .catch(failed);
  });
}

/** @param {Run} run */
async function work(run) {
  const job = await recall("organiseJob");
  if (!job) return;
  clearTimeout(settling);
  Object.assign(run, { phase: "running", settled: false, done: 0, left: 0, error: undefined });
  let savedAt = 0;
  const save = () => {
    savedAt = Date.now();
    return remember("organiseRun", run);
  };
  await save();
  await chrome.alarms.create(RESUME_ALARM, { periodInMinutes: 0.5 });
  try {
    for await (const inPlace of new Mover(job, run, save)[run.goal]()) {
      run[inPlace ? "done" : "left"] += 1;
      if (cancelled) break;
      if (Date.now() - savedAt > SAVE_EVERY_MS) await save();
    }
    run.phase = cancelled ? "stopped" : "finished";
  } catch (error) {
    Object.assign(run, { phase: "stopped", error: String(error) });
  }
  await save();
  const settleIfIdle = () =>
    navigator.locks.request(LOCK, { ifAvailable: true }, async (held) => held && settle(await recall("organiseRun")));
  settling = setTimeout(settleIfIdle, SETTLE_MS);
}

/** @param {Run | undefined} run */
async function settle(run) {
  await chrome.alarms.clear(RESUME_ALARM);
  if (!run || run.settled) return;
  await remember("organiseRun", { ...run, settled: true });
  if (run.goal === "undo" && run.phase === "finished") await remember("organiseJob", undefined);
}
