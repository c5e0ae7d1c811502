// The page that --html writes, which holds its one launch already.

import { mount } from "./mount.js";
import { wireTheme } from "./theme.js";

const [main, theme, data] = ["main", "#theme", "#trace"].map(
  (selector) => /** @type {HTMLElement} */ (document.querySelector(selector)),
);
wireTheme(theme);
mount(main, { data: data.textContent });
