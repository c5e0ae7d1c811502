//! `--html`: one page that holds its style, its script and its view, and asks the network for nothing.

use crate::assets::{script, style};
use crate::markup::{Text, clipped, filled};
use crate::view::View;

/// What a launch is there to teach.
pub struct Lesson {
    pub title: String,
    pub why: &'static str,
    pub fix: &'static str,
    /// The line of the host that holds the fault, or its fix.
    pub host_code: Option<&'static str>,
}

pub fn write(title: &str, lesson: Option<&Lesson>, view: &View) -> String {
    filled(include_str!("../web/src/page.html"), |slot| match slot {
        "title" => Text(clipped(title, 200)).to_string(),
        "lesson" => lesson.map(Lesson::html).unwrap_or_default(),
        "style" => format!("<style>{}</style>", style()),
        "view" => view.markup.clone(),
        "data" => view.data.clone(),
        "script" => format!(r#"<script type="module">{}</script>"#, script()),
        _ => unreachable!("the template has no slot `{slot}`"),
    })
}

impl Lesson {
    fn html(&self) -> String {
        let host = self.host_code.map(|code| format!(" The host has <code>{}</code>", Text(code)));
        format!(
            r#"<div class="lesson"><p><b>{}.</b> {}</p><p><b>The fix.</b> {}{}</p></div>"#,
            Text(&self.title),
            Text(self.why),
            Text(self.fix),
            host.unwrap_or_default()
        )
    }
}
