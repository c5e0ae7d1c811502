//! What colours and marks mean. The hues follow Paul Tol's "bright" scheme, with blue and green
//! moved apart for tritanopia. Faults have a shape too, so that none depends on its colour.

use crate::markup::Drawing;
use std::collections::BTreeMap;
use std::fmt::Write;

/// For each block: its even warps, and its odd warps.
const HUES: [[&str; 2]; 5] = [
    ["#4480c0", "#82abd8"],
    ["#ccbb44", "#e0d585"],
    ["#aa3377", "#cb7fab"],
    ["#77d4f0", "#aee6f7"],
    ["#156535", "#5f9c76"],
];
pub const HUE_COUNT: usize = HUES.len();
const FAULT: &str = "#d9380f";

/// What [`Ink::Unwritten`] is filled with.
pub const HATCH: &str = r##"<defs><pattern id="hatch" width="6" height="6" patternUnits="userSpaceOnUse"><rect class="hatch-ground" width="6" height="6" fill="#fdeee6"/><path d="M-1 7L7-1M-1 1L1-1M5 7L7 5" stroke="#e8845c"/></pattern></defs>"##;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ink {
    /// A thread of the window, or an element that it touched.
    Warp {
        hue: usize,
        odd: bool,
    },
    /// A thread that touched no memory.
    Idle {
        hue: usize,
    },
    /// Outside the window.
    Others,
    Blank,
    Unwritten,
    Stray,
}

impl Ink {
    fn attributes(self) -> String {
        match self {
            Self::Warp { hue, odd } => format!(r#"stroke="{}""#, HUES[hue][usize::from(odd)]),
            Self::Idle { hue } => {
                format!(r#"class="idle" stroke="{}" stroke-opacity=".18""#, HUES[hue][0])
            }
            Self::Others => r##"class="others" stroke="#b9c0cc""##.into(),
            Self::Blank => r##"class="blank" stroke="#e9ecf1""##.into(),
            Self::Unwritten => r#"class="unwritten" stroke="url(#hatch)""#.into(),
            Self::Stray => format!(r#"class="stray" stroke="{FAULT}""#),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    Race,
    /// A read of what nothing wrote.
    Uninitialized,
    /// A result that is not what it should be.
    Wrong,
    /// Any other finding.
    Ring,
}

/// Paints square cells. A row of them is one dashed line, which keeps the files small.
pub struct Painter {
    cell: i32,
    /// For each ink, the left, top and length of its runs.
    runs: BTreeMap<Ink, Vec<[i32; 3]>>,
}

impl Painter {
    pub fn new(cell: i32) -> Self {
        Self { cell, runs: BTreeMap::new() }
    }

    pub fn cell(&mut self, ink: Ink, left: i32, top: i32) {
        let runs = self.runs.entry(ink).or_default();
        match runs.last_mut() {
            Some([x, y, length]) if (*x + *length, *y) == (left, top) => *length += self.cell,
            _ => runs.push([left, top, self.cell]),
        }
    }

    pub fn finish(self) -> String {
        let side = self.cell - 1;
        let half = side as f32 / 2.0;
        let mut svg = format!(r#"<g class="cells" fill="none" stroke-width="{side}">"#);
        for (ink, runs) in &self.runs {
            let line =
                |&[x, y, length]: &[i32; 3]| format!("M{x} {}h{}", y as f32 + half, length - 1);
            let lines: String = runs.iter().map(line).collect();
            let _ = write!(
                svg,
                r#"<path {} stroke-dasharray="{side} 1" d="{lines}"/>"#,
                ink.attributes()
            );
        }
        let (inset, arm) = (side as f32 / 4.0, half);
        let strays = self.runs.get(&Ink::Stray).into_iter().flatten();
        let cells = strays.flat_map(|&[x, y, length]| {
            (x..x + length).step_by(self.cell as usize).map(move |x| (x as f32, y as f32))
        });
        let cross =
            |(x, y)| format!("M{} {}l{arm} {arm}m0 -{arm}l-{arm} {arm}", x + inset, y + inset);
        let crosses: String = cells.map(cross).collect();
        if !crosses.is_empty() {
            let _ = write!(svg, r##"<path stroke="#fff" stroke-width="1.2" d="{crosses}"/>"##);
        }
        svg + "</g>"
    }
}

impl Mark {
    /// Drawn round the cell at `left` and `top`, on a white line so that it shows on any colour.
    pub fn at(self, left: i32, top: i32, cell: i32) -> String {
        let half = (cell - 1) as f32 / 2.0;
        let (x, y, r) = (left as f32 + half, top as f32 + half, half + 4.0);
        let outline = match self {
            Self::Race => format!("M{x} {}l{q} {q}l-{q} {q}l-{q} -{q}z", y - r - 2.0, q = r + 2.0),
            Self::Uninitialized => format!(
                "M{x} {}l{q} {}h-{}z",
                y - r - 4.0,
                2.0 * r + 3.0,
                2.0 * r + 4.0,
                q = r + 2.0
            ),
            Self::Wrong => return struck([(left, top)].into_iter(), cell),
            Self::Ring => format!("M{} {y}a{r} {r} 0 1 0 0 -.01z", x - r),
        };
        format!(
            r##"<g class="mark" fill="none"><path stroke="#fff" stroke-width="4" d="{outline}"/><path stroke="{FAULT}" stroke-width="2" d="{outline}"/></g>"##
        )
    }
}

/// A stroke through each cell at these lefts and tops. There may be thousands.
pub fn struck(cells: impl Iterator<Item = (i32, i32)>, cell: i32) -> String {
    let (inset, width) = (cell / 6, (cell as f32 / 8.0).max(1.0));
    let reach = cell - 1 - 2 * inset;
    let stroke =
        |(left, top)| format!("M{} {}l{reach} -{reach}", left + inset, top + inset + reach);
    match cells.map(stroke).collect::<String>() {
        none if none.is_empty() => none,
        strokes => format!(
            r##"<path stroke="#fff" stroke-width="{}" d="{strokes}"/><path class="wrong" stroke="{FAULT}" stroke-width="{width}" d="{strokes}"/>"##,
            2.0 * width
        ),
    }
}

/// A sample of each ink and mark that `svg` uses, and what it means.
pub fn legend(svg: &str, marks: &[Mark]) -> Vec<(Drawing, &'static str)> {
    let warps = [false, true].map(|odd| Ink::Warp { hue: 0, odd });
    let inks: [(&[Ink], _); 6] = [
        (&warps, "a colour for each block; its warps alternate"),
        (&[Ink::Idle { hue: 0 }], "idle thread"),
        (&[Ink::Others], "other blocks"),
        (&[Ink::Blank], "untouched"),
        (&[Ink::Unwritten], "never written"),
        (&[Ink::Stray], "bad access, dropped"),
    ];
    let is_used = |ink: Ink| match ink {
        Ink::Warp { .. } => true,
        Ink::Idle { .. } => svg.contains(r#"class="idle""#),
        _ => svg.contains(&ink.attributes()),
    };
    let swatches = inks.into_iter().filter(|(inks, _)| is_used(inks[0])).map(|(inks, meaning)| {
        let mut painter = Painter::new(14);
        inks.iter().zip(0..).for_each(|(&ink, place)| painter.cell(ink, place * 14, 5));
        (sample(painter.finish(), 14 * inks.len() as i32), meaning)
    });
    let meanings = [
        (Mark::Race, "data race"),
        (Mark::Uninitialized, "read before any write"),
        (Mark::Ring, "named by a finding"),
        (Mark::Wrong, "wrong result"),
    ];
    let drawn = |mark: Mark| match mark {
        Mark::Wrong => sample(mark.at(0, 5, 14), 14),
        _ => sample(mark.at(8, 11, 4), 20),
    };
    let marks = meanings.into_iter().filter(|(mark, _)| marks.contains(mark));
    swatches.chain(marks.map(|(mark, meaning)| (drawn(mark), meaning))).collect()
}

fn sample(body: String, width: i32) -> Drawing {
    Drawing { body, ..Drawing::sized(width, 22) }
}
