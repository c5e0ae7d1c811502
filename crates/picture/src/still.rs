//! `--svg`: the panels on one white sheet, for slides.

use crate::chosen::{self, Chosen};
use crate::markup::{Drawing, Font, LABEL_CHARACTER, Text, clipped, quoted};
use crate::panel::{Panel, Panels};
use crate::scene::Scene;
use crate::summary::{caveats, summary, times};
use crate::{ink, results};

const MARGIN: i32 = 24;
const GAP: i32 = 20;
/// The arrays take whichever of these widths fills a 16:9 slide best.
const ARRAYS_WIDTHS: [i32; 3] = [0, 1000, 1500];
const CALLOUT_WIDTH: i32 = 450;
const FINDINGS: usize = 3;

pub fn write(scene: &Scene, mut panels: Panels) -> String {
    let (capture, chosen) = (scene.capture, Chosen::pin(scene, &mut panels));
    let (mut map, threads) = (titled(&panels.grid), titled(&panels.threads));
    let left = map.width.max(threads.width) + GAP;
    let height = map.height + threads.height;
    let arrays: Vec<_> = panels.arrays.iter().map(titled).collect();
    let layouts = ARRAYS_WIDTHS.map(|width| Drawing::flowed(&arrays, width, GAP));
    let slide = |it: &&Drawing| ((left + it.width) * 9).max(height.max(it.height) * 16);
    let best = layouts.iter().min_by_key(slide).unwrap_or(&layouts[0]);
    if let Some(chosen) = &chosen {
        map.place(&callout(chosen, best.width.max(CALLOUT_WIDTH)), left, 0);
    }
    let second_row = map.height + 10;
    map.place(&threads, 0, second_row);
    map.place(best, left, if chosen.is_some() { second_row } else { 0 });
    chosen::join_pins(&mut map);

    let mut sheet = Drawing::sized(map.width.max(560), 0);
    let title = clipped(&capture.title, sheet.width as usize / 14);
    sheet.paragraph(Font::Title, &title);
    sheet.paragraph(Font::Caption, &[vec![summary(capture)], caveats(scene)].concat().join(" "));
    for finding in capture.findings.iter().take(FINDINGS) {
        let (kind, title) = (finding.kind().name(), quoted(&finding.wording().title));
        let times = times(finding).map(|times| format!(", {times}")).unwrap_or_default();
        let line = format!("{kind}: {title} ({}{times})", finding.source);
        sheet.paragraph(Font::Fault, &clipped(&line, 400));
    }
    if capture.findings.len() > FINDINGS {
        sheet.paragraph(Font::Fault, &format!("and {} more", capture.findings.len() - FINDINGS));
    }
    for compared in capture.compared.iter().filter(|it| it.wrong > 0) {
        sheet.paragraph(Font::Fault, &quoted(&results::verdict(compared)));
    }
    sheet.append(&map, 16);
    sheet.append(&legend(&panels, sheet.width), 12);

    let mut framed = Drawing::sized(sheet.width + 2 * MARGIN, sheet.height + 2 * MARGIN);
    framed.markup(format_args!(
        "<title>{}</title>{}",
        Text(format!("{title}. {}", summary(capture))),
        ink::HATCH
    ));
    framed.markup(format!(
        r##"<rect width="{}" height="{}" rx="8" fill="#fff"/>"##,
        framed.width, framed.height
    ));
    framed.place(&sheet, MARGIN, MARGIN);
    framed.element(r#"xmlns="http://www.w3.org/2000/svg" role="img" font-family="Helvetica, Arial, sans-serif""#) + "\n"
}

fn legend(panels: &Panels, width: i32) -> Drawing {
    let entry = |(mut sample, meaning): (Drawing, &str)| {
        sample.text(Font::Caption, sample.width + 5, 16, meaning);
        sample.width += 22 + meaning.len() as i32 * LABEL_CHARACTER;
        sample
    };
    Drawing::flowed(&panels.legend().into_iter().map(entry).collect::<Vec<_>>(), width, 8)
}

fn callout(chosen: &Chosen, width: i32) -> Drawing {
    const PADDING: i32 = 10;
    let mut words = Drawing::sized(width - 2 * PADDING, 0);
    words.paragraph(Font::Heading, &chosen.heading);
    words.height += 4;
    chosen.arithmetic.iter().for_each(|line| words.paragraph(Font::Caption, line));
    let height = words.height + 2 * PADDING;
    let mut callout = Drawing::sized(width, height);
    callout.markup(format!(r##"<rect width="{width}" height="{height}" rx="8" fill="#e6effa"/>"##));
    callout.place(&words, PADDING, PADDING);
    callout
}

fn titled(panel: &Panel) -> Drawing {
    let mut drawing = Drawing::sized(panel.sheet.drawing.width.max(300), 0);
    drawing.paragraph(Font::Heading, &panel.title);
    drawing.paragraph(Font::Caption, &panel.caption);
    drawing.paragraph(Font::Fault, panel.warning.as_deref().unwrap_or(""));
    drawing.append(&panel.sheet.drawing, 6);
    drawing
}
