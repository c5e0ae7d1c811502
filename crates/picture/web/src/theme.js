// The switch between light and dark. Until it is pressed, the page follows the system.

/** @param {HTMLElement} button */
export function wireTheme(button) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement.dataset;
  const isDark = () => (root.theme ? root.theme === "dark" : system.matches);
  const announce = () => button.setAttribute("aria-pressed", String(isDark()));
  button.addEventListener("click", () => {
    root.theme = isDark() ? "light" : "dark";
    announce();
  });
  system.addEventListener("change", announce);
  announce();
}
