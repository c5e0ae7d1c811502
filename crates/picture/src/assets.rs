//! The style and the script of a launch's view, for whichever page holds it.

macro_rules! web {
    ($($file:literal),*) => { [$(include_str!(concat!("../web/src/", $file))),*] };
}

/// CSS: the theme's colours and plain elements, which the whole page shares, then the view's own
/// rules, which apply only inside `.launch`.
pub fn style() -> String {
    web!("theme.css", "launch.css", "map.css", "warp.css", "source.css").concat()
}

/// JavaScript that declares `mount` and `wireTheme`, and nothing else.
pub fn script() -> String {
    let modules = joined(&web!(
        "dom.js",
        "words.js",
        "trace.js",
        "choice.js",
        "address.js",
        "sheet.js",
        "arrange.js",
        "map.js",
        "readout.js",
        "steppers.js",
        "landing.js",
        "warp.js",
        "source.js",
        "controls.js",
        "mount.js",
        "theme.js"
    ));
    format!(
        "const {{ mount, wireTheme }} = (() => {{\n{modules}return {{ mount, wireTheme }};\n}})();\n"
    )
}

/// JavaScript modules as one script. Each must come after those that it imports, import them on
/// single lines, and share no top-level name with them.
pub fn joined(modules: &[&str]) -> String {
    let lines = modules.iter().flat_map(|module| module.split_inclusive('\n'));
    let kept = lines.filter(|line| !line.starts_with("import "));
    kept.map(|line| line.strip_prefix("export ").unwrap_or(line)).collect()
}
