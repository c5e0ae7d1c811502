//! A stop in words and in values, as the console and a script both show it.

use crate::expression::Expression;
use crate::lanes::{self, INACTIVE};
use crate::points::Reason;
use crate::value::Value;
use crate::view::View;
use warplab_grid::WARP_SIZE;

/// For each of a warp's lanes. `None` where it is inactive.
pub type Row = Vec<Option<Value>>;

/// Why the launch stopped, who stands where, and the line's text.
pub fn heading(view: &View, reason: &Reason) -> String {
    let mut text = reason.described(view).map(|why| why + "\n").unwrap_or_default();
    let Ok(frame) = view.chosen_frame() else {
        return format!("{text}{} has exited\n", view.who());
    };
    let (warp, active) = (view.warp(), lanes::described(view.active()));
    text += &format!(
        "{} (warp {warp}, {active}) in {}, {}\n",
        view.who(),
        view.function(frame),
        view.whereabouts()
    );
    text + &view
        .program
        .text(frame.line)
        .map(|line| format!("{:>4} | {line}\n", frame.line.1))
        .unwrap_or_default()
}

pub fn row(view: &View, expression: &Expression) -> Row {
    let mut row = vec![None; WARP_SIZE as usize];
    for lane in view.active_lanes() {
        row[lane.lane() as usize] = Some(lane.print(expression).unwrap_or_else(Value::Unavailable));
    }
    row
}

/// A value that is long, or missing, and the same in every lane is said once.
pub fn table(rows: &[(String, Row)]) -> String {
    const WIDEST_REPEATED: usize = 12;
    let (mut columns, mut uniform) = (Vec::new(), String::new());
    for (name, row) in rows {
        let first = row.iter().flatten().next();
        match first.filter(|&first| row.iter().flatten().all(|value| value == first)) {
            Some(value) if value.to_string().len() > WIDEST_REPEATED => {
                uniform += &format!("  {name} = {value} in every active lane\n");
            }
            _ => {
                let cell =
                    |it: &Option<Value>| it.as_ref().map_or(INACTIVE.into(), Value::to_string);
                columns.push((&**name, row.iter().map(cell).collect()));
            }
        }
    }
    if columns.is_empty() { uniform } else { lanes::table(&columns) + &uniform }
}
