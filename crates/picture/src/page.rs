//! `--html`: one page that holds its style, its script and its data, and asks the network for nothing.

use crate::listing::Listing;
use crate::markup::{Text, clipped};
use crate::panel::{Panel, Panels};
use crate::scene::Scene;
use crate::summary::{MOST_FINDINGS, caveats, summary};
use crate::{data, ink, waves};
use warplab_sim::finding::Finding;

macro_rules! web {
    ($($file:literal),*) => { [$(include_str!(concat!("../web/src/", $file))),*] };
}

const TEMPLATE: [&str; 1] = web!("page.html");
const STYLES: [&str; 3] = web!("theme.css", "page.css", "warp.css");
/// Each after those that it imports.
const MODULES: [&str; 9] = web!(
    "dom.js",
    "trace.js",
    "words.js",
    "sheet.js",
    "map.js",
    "readout.js",
    "access.js",
    "warp.js",
    "main.js"
);

pub fn write(scene: &Scene, panels: Panels) -> String {
    let (capture, listing) = (scene.capture, Listing::new(scene));
    let findings = capture.findings.iter().take(MOST_FINDINGS);
    let arrays = panels.arrays.iter().enumerate();
    let value = |slot: &str| match slot {
        "title" => Text(clipped(&capture.title, 200)).to_string(),
        "summary" => Text([vec![summary(capture)], caveats(scene)].concat().join(" ")).to_string(),
        "findings" => findings.clone().map(|it| finding(scene, it)).collect(),
        "hatch" => ink::HATCH.into(),
        "grid" => figure(&panels.grid, "grid", false),
        "threads" => figure(&panels.threads, "threads", true),
        "arrays" => {
            arrays.clone().map(|(n, panel)| figure(panel, &format!("array-{n}"), true)).collect()
        }
        "legend" => {
            panels.legend(1100).element(r#"role="img" aria-label="The key to colours and marks""#)
        }
        "source-caption" => listing.caption().into(),
        "source" => listing.html(),
        "waves-caption" => Text(waves::caption(scene)).to_string(),
        "waves" => {
            waves::draw(scene).element(r#"role="img" aria-label="Blocks on SMs, wave by wave""#)
        }
        "style" => format!("<style>{}</style>", STYLES.concat()),
        "data" => data::write(scene, &panels, &listing),
        "script" => format!(r#"<script type="module">{}</script>"#, script()),
        _ => unreachable!("the template has no slot `{slot}`"),
    };
    // One pass over the template, so that nothing in a value is ever taken for a slot.
    let pieces = TEMPLATE[0].split("@@").enumerate();
    pieces.map(|(place, piece)| if place % 2 == 0 { piece.into() } else { value(piece) }).collect()
}

/// The modules as one: they import each other on single lines, and share no top-level name.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    lines.filter(|line| !line.starts_with("import ")).collect()
}

fn figure(panel: &Panel, id: &str, takes_keys: bool) -> String {
    let (title, caption) = (Text(&panel.title), Text(&panel.caption));
    let warning =
        panel.warning.as_ref().map(|text| format!(" <em>{}</em>", Text(text))).unwrap_or_default();
    let role = if takes_keys {
        r#"role="application" tabindex="0" aria-describedby="keys""#
    } else {
        r#"role="img""#
    };
    let svg = panel.sheet.drawing.element(&format!(r#"id="{id}" {role} aria-label="{title}""#));
    format!("<figure><figcaption><b>{title}</b> {caption}{warning}</figcaption>{svg}</figure>\n")
}

fn finding(scene: &Scene, finding: &Finding) -> String {
    let (wording, text) = (finding.wording(), |text: &str| Text(clipped(text, 600)));
    let threads = scene.capture.launch.block.count();
    let button = scene.block(finding.block).map(|block| {
        let thread = block as u64 * threads + u64::from(scene.thread_number(finding.thread));
        format!(r#"<button type="button" data-thread="{thread}">Show the thread</button>"#)
    });
    let severity = if finding.is_error() { "error" } else { "warning" };
    let other =
        wording.other.map(|(source, label)| format!("; {source}: {label}")).unwrap_or_default();
    format!(
        r#"<li class="{severity}"><div><b>{severity}[{}]</b> <strong>{}</strong><p>{}</p><p>{}</p></div>{}</li>"#,
        finding.kind().name(),
        text(&wording.title),
        text(&format!("{}: {}{other}", finding.source, wording.label)),
        text(&format!("Help: {}", wording.help)),
        button.unwrap_or_default()
    )
}
