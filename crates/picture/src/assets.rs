//! The style and the script of the page that `--html` writes.

macro_rules! web {
    ($($file:literal),*) => { [$(include_str!(concat!("../web/src/", $file))),*] };
}

pub fn style() -> String {
    web!("theme.css", "launch.css", "map.css", "warp.css", "source.css", "page.css").concat()
}

/// The modules as one script. Each must come after those that it imports, import them on single
/// lines, and share no top-level name with another.
pub fn script() -> String {
    let modules = web!(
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
        "theme.js",
        "page.js"
    );
    let lines = modules.iter().flat_map(|module| module.split_inclusive('\n'));
    let kept = lines.filter(|line| !line.starts_with("import "));
    kept.map(|line| line.strip_prefix("export ").unwrap_or(line)).collect()
}
