/** For the few places where the two browsers differ and no feature tells them apart. */
export const IS_FIREFOX = location.protocol === "moz-extension:";
