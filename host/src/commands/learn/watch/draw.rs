//! What the screen holds, as rows that fit it: a body that scrolls, a status, and the keys.

use super::keys::EXPLAINED;
use super::terminal::Size;
use crate::commands::learn::check::Checked;
use crate::commands::learn::study::{Hints, Listing};
use crate::commands::learn::text::{self, rows::clipped};
use crate::render::Report;
use crate::render::text::{NOTICE, Page, STRONG, paint, plain};
use anstyle::Style;
use unicode_width::UnicodeWidthStr;
use warplab_course::exercises::Status;
use warplab_grid::counted;

const FAINT: Style = Style::new().dimmed();
const CHOSEN: Style = Style::new().invert();

pub enum View {
    Short,
    Whole,
    Hints(Hints),
    List { chosen: usize },
    Keys,
}

pub struct Screen {
    /// The exercise at hand.
    pub name: String,
    pub checked: Option<Box<Checked>>,
    pub listing: Listing,
    pub view: View,
    /// The first row of the body that is shown.
    pub top: usize,
    pub is_grading: bool,
    pub is_searching: bool,
    pub asks_to_reset: bool,
    /// Stands in for the status until the next key.
    pub notice: Option<String>,
}

impl Screen {
    pub fn new(name: &str, listing: Listing) -> Self {
        Self {
            name: name.into(),
            checked: None,
            listing,
            view: View::Short,
            top: 0,
            is_grading: false,
            is_searching: false,
            asks_to_reset: false,
            notice: None,
        }
    }

    pub fn turn_to(&mut self, view: View) {
        (self.view, self.top) = (view, 0);
    }

    /// Drawing brings `top` back within the body.
    pub fn move_by(&mut self, rows: isize) {
        match &mut self.view {
            View::List { chosen } => {
                *chosen = chosen.saturating_add_signed(rows).min(self.listing.exercises.len() - 1);
            }
            _ => self.top = self.top.saturating_add_signed(rows),
        }
    }
}

/// On a low screen the status goes first, and then the keys.
pub fn body_rows(size: Size) -> usize {
    size.rows
        - match size.rows {
            ..3 => 0,
            3..6 => 1,
            _ => 2,
        }
}

/// Exactly as many as the screen has.
pub fn rows(screen: &mut Screen, size: Size) -> Vec<String> {
    let room = body_rows(size);
    let body = body(screen, size.columns, room);
    if let View::List { chosen } = screen.view {
        screen.top = screen.top.clamp((chosen + 1).saturating_sub(room), chosen);
    }
    screen.top = screen.top.min(body.len().saturating_sub(room));
    let below = body.len().saturating_sub(screen.top + room);
    let mut rows: Vec<_> = body.into_iter().skip(screen.top).take(room).collect();
    rows.resize(room, String::new());
    let has_message = screen.asks_to_reset || screen.notice.is_some();
    let (status, keys) = (status(screen, below, size.columns), keys(screen, size.columns));
    match size.rows - room {
        2 => rows.extend([status, keys]),
        1 => rows.push(if has_message { status } else { keys }),
        _ => {}
    }
    rows.iter().map(|row| clipped(row, size.columns)).collect()
}

fn body(screen: &Screen, columns: usize, room: usize) -> Vec<String> {
    let mut page = Page::default();
    match (&screen.view, &screen.checked) {
        (View::List { chosen }, _) => return list(&screen.listing, *chosen),
        (View::Short, Some(checked)) => return text::short::rows(checked, columns, room),
        (View::Whole, Some(checked)) => checked.render(&mut page),
        (View::Short | View::Whole, None) => page.line(format_args!("{}: grading", screen.name)),
        (View::Hints(hints), _) => hints.render(&mut page),
        (View::Keys, _) => {
            page.heading("Save an exercise, and it is graded. Or press:");
            EXPLAINED.iter().for_each(|(key, does)| page.field(key, does));
        }
    }
    text::rows::wrapped(&page.into_text(), columns)
}

fn list(listing: &Listing, chosen: usize) -> Vec<String> {
    let name_width = listing.exercises.iter().map(|it| it.name.len()).max().unwrap_or(0);
    let rows = listing.exercises.iter().enumerate().map(|(index, listed)| {
        let number = listed.number.map(|number| number.to_string()).unwrap_or_default();
        let name = format!("{:name_width$}", listed.name);
        let (mark, name) = if index == chosen { ('>', paint(CHOSEN, name)) } else { (' ', name) };
        let status = text::status(listed.status);
        let gap = " ".repeat("started".len() - textwrap::core::display_width(&status));
        format!("{mark} {number:>2}  {status}{gap}  {name}  {}", plain(&listed.title))
    });
    rows.collect()
}

fn status(screen: &Screen, rows_below: usize, columns: usize) -> String {
    let exercises = &screen.listing.exercises;
    if screen.asks_to_reset {
        let name = match screen.view {
            View::List { chosen } => &exercises[chosen].name,
            _ => &screen.name,
        };
        return paint(
            NOTICE,
            format_args!("y puts back the task of {name}, and keeps a copy of yours."),
        );
    }
    if let Some(notice) = &screen.notice {
        return paint(NOTICE, plain(notice));
    }
    let done = exercises.iter().filter(|listed| listed.status == Status::Done).count();
    let doing = match () {
        () if screen.is_grading => "Grading",
        () if screen.is_searching => "Looking for a known slip",
        () => "Watching for saves",
    };
    let more = match rows_below {
        0 => String::new(),
        rows => format!("{} below. ", counted(rows as u64, "more line")),
    };
    let text = format!("-- {more}{doing}. {done} of {} done ", exercises.len());
    paint(FAINT, format_args!("{text:-<columns$}"))
}

/// As many as fit, the last of them always.
fn keys(screen: &Screen, columns: usize) -> String {
    let has_passed = screen.checked.as_ref().is_some_and(|it| it.verdict.passed);
    let own: &[_] = match screen.view {
        View::Short if has_passed => &[("n", "next"), ("l", "list"), ("v", "whole verdict")],
        View::Short => {
            &[("h", "hint"), ("d", "debug"), ("v", "whole verdict"), ("l", "list"), ("n", "skip")]
        }
        View::Whole => {
            &[("Up/Down", "scroll"), ("v", "short verdict"), ("h", "hint"), ("d", "debug")]
        }
        View::Hints(_) => &[("Esc", "back"), ("h", "next hint")],
        View::List { .. } => {
            &[("Up/Down", "move"), ("Enter", "open"), ("Esc", "back"), ("x", "reset")]
        }
        View::Keys => &[("Esc", "back")],
    };
    let always = [("?", "keys"), ("q", "quit")];
    let width = |keys: &[(&str, &str)]| -> usize {
        keys.iter().map(|(key, does)| key.width() + does.width() + 3).sum()
    };
    let fits = |&count: &usize| width(&own[..count]) + width(&always) <= columns + 2;
    let own = &own[..(0..=own.len()).rfind(fits).unwrap_or(0)];
    let shown =
        own.iter().chain(&always).map(|(key, does)| format!("{} {does}", paint(STRONG, key)));
    shown.collect::<Vec<_>>().join("  ")
}
