// Where a browser keeps the text of scripts/ui/model/preferences.lua. Without storage it lasts for the visit.
const KEY = "throng.preferences";

export function readPreferences(): string {
  const usual = matchMedia("(pointer: coarse)").matches ? "controls large\n" : "";
  try {
    return localStorage.getItem(KEY) ?? usual;
  } catch {
    return usual;
  }
}

export function writePreferences(text: string): void {
  try {
    localStorage.setItem(KEY, text);
  } catch (error) {
    console.warn(error);
  }
}
