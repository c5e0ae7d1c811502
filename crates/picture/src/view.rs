//! A launch as it stands inside a page.

use crate::listing::Listing;
use crate::markup::{Text, filled};
use crate::opening::Opening;
use crate::panel::{Panel, Panels};
use crate::scene::Scene;
use crate::summary::{caveats, summary};
use crate::{banners, data, ink, waves};
use serde::Serialize;

/// What the script's `mount` takes.
#[derive(Serialize)]
pub struct View {
    /// HTML with no script or style, whose headings start at `h2`. Users' text in it is escaped.
    pub markup: String,
    /// JSON, which can stand inside a `script` element.
    pub data: String,
}

impl View {
    pub(crate) fn new(scene: &Scene, panels: Panels) -> Self {
        let listing = Listing::new(scene);
        let mut openings = vec![Opening::first(scene)];
        let banners = banners::html(scene, &mut openings);
        let arrays = panels.arrays.iter().enumerate();
        let markup = filled(include_str!("../web/src/launch.html"), |slot| match slot {
            "summary" => {
                Text([vec![summary(scene.capture)], caveats(scene)].concat().join(" ")).to_string()
            }
            "banners" => banners.clone(),
            "hatch" => ink::HATCH.into(),
            "grid" => figure(&panels.grid, "grid"),
            "threads" => figure(&panels.threads, "threads"),
            "arrays" => arrays.clone().map(|(n, it)| figure(it, &format!("array-{n}"))).collect(),
            "legend" => (panels.legend().iter())
                .map(|(it, meaning)| {
                    format!("<li>{}{meaning}</li>", it.element(r#"aria-hidden="true""#))
                })
                .collect(),
            "source-caption" => listing.caption().into(),
            "source" => listing.html(),
            "waves-caption" => Text(waves::caption(scene)).to_string(),
            "waves" => {
                waves::draw(scene).element(r#"role="img" aria-label="Blocks on SMs, wave by wave""#)
            }
            _ => unreachable!("the template has no slot `{slot}`"),
        });
        Self { markup, data: data::write(scene, &panels, &listing, &openings) }
    }
}

fn figure(panel: &Panel, name: &str) -> String {
    let (title, caption) = (Text(&panel.title), Text(&panel.caption));
    let warning =
        panel.warning.as_ref().map(|text| format!(" <em>{}</em>", Text(text))).unwrap_or_default();
    let svg = panel.sheet.drawing.element(&format!(
        r#"role="application" tabindex="0" aria-describedby="launch-keys" aria-label="{title}""#
    ));
    format!(
        r#"<figure data-sheet="{name}"><figcaption><b>{title}</b> {caption}{warning}</figcaption><div class="pane" tabindex="-1">{svg}</div></figure>"#
    )
}
