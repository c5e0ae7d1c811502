//! `--html` and `--svg`. What needs a browser is in `crates/picture/web/tests`, which `.ci/web` runs.

mod faults;
mod options;
mod results;
mod traces;

use crate::support::{Finish, warplab};
use serde_json::Value;
use std::fs;
use std::process::Command;

const OWN: &str = "run tests/pictures/kernels.ptx";

struct Picture {
    report: Value,
    html: String,
    svg: String,
}

impl Picture {
    #[track_caller]
    fn of(words: &str, code: i32) -> Self {
        Self::drawn_by(warplab(words), code)
    }

    #[track_caller]
    fn drawn_by(mut command: Command, code: i32) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let [html, svg] = ["a.html", "a.svg"].map(|name| folder.path().join(name));
        let report = command.arg("--html").arg(&html).arg("--svg").arg(&svg).json(code);
        let [html, svg] = [html, svg].map(|path| fs::read_to_string(path).unwrap());
        assert!(html.len().max(svg.len()) < 5_000_000);
        Self { report, html, svg }
    }

    /// The launch's part of the page, without the style and the script.
    fn markup(&self) -> &str {
        self.html.split_once("<main>").unwrap().1.split_once("</main>").unwrap().0
    }

    /// The trace that the page's script reads.
    fn data(&self) -> Value {
        let (_, rest) = self.html.split_once(r#"id="trace">"#).unwrap();
        serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
    }

    /// The x of each block that is drawn.
    fn window(&self) -> Vec<u64> {
        let blocks = self.report["picture"]["window"].as_array().unwrap();
        blocks.iter().map(|block| block[0].as_u64().unwrap()).collect()
    }

    /// The still picture's words, with its line breaks as spaces.
    fn words(&self) -> String {
        let texts = self.svg.split("</text>").filter_map(|text| Some(text.rsplit_once('>')?.1));
        texts.collect::<Vec<_>>().join(" ")
    }

    /// How many cells of the still picture have this class, its legend aside.
    fn cells(&self, class: &str) -> u64 {
        let opening = format!(r#"<path class="{class}""#);
        let paths = self.svg.split(&opening).skip(1);
        let cells = |path: &str| {
            let attribute =
                |name: &str| path.split_once(name).unwrap().1.split('"').next().unwrap();
            let side = attribute("dasharray=\"").split(' ').next().unwrap().parse::<u64>().unwrap();
            let runs = attribute(" d=\"").split('M').filter_map(|run| run.split_once('h'));
            runs.map(|(_, length)| (length.parse::<u64>().unwrap() + 1) / (side + 1)).sum::<u64>()
        };
        paths.map(cells).sum::<u64>().saturating_sub(1)
    }
}
