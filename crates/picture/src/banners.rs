//! The findings and the verdict on the results, above the page's panels.

use crate::capture::Compared;
use crate::markup::{Text, clipped, prose};
use crate::opening::Opening;
use crate::results;
use crate::scene::Scene;
use crate::summary::{MOST_FINDINGS, times};
use warplab_sim::finding::Finding;

/// Adds to `openings` what each button shows.
pub fn html(scene: &Scene, openings: &mut Vec<Opening>) -> String {
    let mut html = String::new();
    for found in scene.capture.findings.iter().take(MOST_FINDINGS) {
        html += &finding(scene, found, openings);
    }
    for compared in &scene.capture.compared {
        html += &verdict(scene, compared, openings);
    }
    if html.is_empty() {
        return html;
    }
    format!(r#"<ul class="banners" aria-label="Findings and results">{html}</ul>"#)
}

fn sentence(text: &str) -> String {
    prose(&clipped(text, 600))
}

fn button(opening: Option<Opening>, label: &str, openings: &mut Vec<Opening>) -> String {
    let Some(opening) = opening else { return String::new() };
    openings.push(opening);
    format!(r#"<button type="button" data-opening="{}">{label}</button>"#, openings.len() - 1)
}

fn finding(scene: &Scene, finding: &Finding, openings: &mut Vec<Opening>) -> String {
    let wording = finding.wording();
    let severity = if finding.is_error() { "error" } else { "warning" };
    let times = times(finding).map(|it| format!(r#" <span class="count">{it}</span>"#));
    let places = [(finding.source.clone(), wording.label)].into_iter().chain(wording.other);
    let place = |(source, label): (_, String)| {
        let source = Text(clipped(&format!("{source}"), 300));
        format!(r#"<p><span class="place">{source}</span> {}</p>"#, sentence(&label))
    };
    let note = |note: &String| format!("<li>{}</li>", sentence(note));
    format!(
        r#"<li class="{severity}"><div><p><b>{severity}[{}]</b> <strong>{}</strong>{}</p>{}<details><summary>Help: {}</summary><ul>{}</ul></details></div><div class="buttons">{}{}</div></li>"#,
        finding.kind().name(),
        sentence(&wording.title),
        times.unwrap_or_default(),
        places.map(place).collect::<String>(),
        sentence(&wording.help),
        wording.notes.iter().map(note).collect::<String>(),
        button(Opening::of_finding(scene, finding), "Show the thread", openings),
        button(Opening::of_other_party(scene, finding), "Show the other", openings),
    )
}

fn verdict(scene: &Scene, compared: &Compared, openings: &mut Vec<Opening>) -> String {
    let is_faulty = scene.capture.findings.iter().any(Finding::is_error);
    let luck =
        (is_faulty && compared.wrong == 0).then(|| "That does not make the kernel right.".into());
    format!(
        r#"<li class="{}"><div><p><strong>{}</strong> {}</p></div><div class="buttons">{}</div></li>"#,
        if compared.wrong > 0 { "error" } else { "right" },
        sentence(&results::verdict(compared)),
        sentence(&results::about_first_wrong(compared).or(luck).unwrap_or_default()),
        button(Opening::of_first_wrong(scene, compared), "Show the element", openings),
    )
}
