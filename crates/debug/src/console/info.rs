//! The commands that only describe.

use super::commands::TOPICS;
use crate::points::{Point, Points, Trigger};
use crate::value::Value;
use crate::view::View;
use crate::{Answer, lanes};
use warplab_grid::{WARP_SIZE, grouped};

const LINES_AROUND: u32 = 5;

pub fn info(view: &View, points: &Points, topic: &str) -> Answer<String> {
    let lines: Vec<String> = match TOPICS.into_iter().find(|it| it.starts_with(topic)) {
        Some(topic @ ("locals" | "args")) => {
            let frame = view.chosen_frame()?;
            let value =
                |it| view.variable(frame, it).map_or_else(Value::Unavailable, |at| view.read(at));
            let listed =
                if topic == "args" { view.arguments(frame) } else { view.variables(frame) };
            listed.into_iter().map(|it| format!("{} = {}", it.0.name, value(it))).collect()
        }
        Some("registers") => {
            let frame = view.chosen_frame()?;
            let names = view.program.body(frame.at.function).register_names.iter();
            names
                .filter_map(|(_, name)| {
                    Some(format!("{name} = {}", view.register(frame, name).ok()?))
                })
                .collect()
        }
        Some("memory") => {
            let memory = view.memory().into_iter();
            let size = |place| grouped(view.size(place));
            memory
                .map(|(name, space, at)| {
                    format!(
                        "{name}: {} bytes of {} memory",
                        size(at),
                        format!("{space:?}").to_lowercase()
                    )
                })
                .collect()
        }
        Some("warps" | "threads") => {
            (0..view.warps()).flat_map(|warp| groups(view, warp)).collect()
        }
        Some(_) => points.all.iter().map(|it| point(view, it)).collect(),
        None => return Err(format!("`info` shows {}", TOPICS.join(", "))),
    };
    Ok(if lines.is_empty() { "None".into() } else { lines.join("\n") })
}

fn groups(view: &View, warp: u32) -> Vec<String> {
    let mut groups = view.moment.paused.groups(warp);
    groups.sort_by_key(|group| group.lanes.trailing_zeros());
    let line = |lanes: u32| {
        let first = View { thread: warp * WARP_SIZE + lanes.trailing_zeros(), frame: 0, ..*view };
        let mark = if warp == view.warp() && lanes == view.active() { '*' } else { ' ' };
        format!("{mark} warp {warp}, {}: {}", lanes::described(lanes), first.whereabouts())
    };
    match groups.is_empty() {
        true => vec![format!("  warp {warp}: exited")],
        false => groups.iter().map(|group| line(group.lanes)).collect(),
    }
}

pub fn point(view: &View, Point { number, trigger, filter }: &Point) -> String {
    match trigger {
        Trigger::Line(line, condition) => {
            let when = condition.as_ref().map(|it| format!(", if {}", it.text)).unwrap_or_default();
            format!("Breakpoint {number} at {}{filter}{when}", view.program.place(*line))
        }
        Trigger::Write(watched) => format!("Watchpoint {number} on {}{filter}", watched.text),
        Trigger::Pending(text, _) => {
            format!("Watchpoint {number} on {text}{filter}, once that is in scope")
        }
    }
}

pub fn backtrace(view: &View) -> Answer<String> {
    view.chosen_frame()?;
    let lines = view.frames().into_iter().enumerate().map(|(number, frame)| {
        let mark = if number == view.frame { '*' } else { ' ' };
        format!("{mark} #{number} {} at {}\n", view.function(frame), view.program.place(frame.line))
    });
    Ok(lines.collect())
}

pub fn list(view: &View, around: &str) -> Answer<String> {
    let (file, here) = view.chosen_frame()?.line;
    let middle = if around.is_empty() { here } else { warplab_grid::parse::count_u32(around)? };
    let line = |number| {
        let mark = if number == here { '>' } else { '|' };
        Some(format!("{number:>4} {mark} {}\n", view.program.text((file, number))?))
    };
    let numbers = middle.saturating_sub(LINES_AROUND)..=middle.saturating_add(LINES_AROUND);
    let text = Some(numbers.filter_map(line).collect::<String>()).filter(|text| !text.is_empty());
    text.ok_or_else(|| format!("there is no text for {}", view.program.place((file, middle))))
}
