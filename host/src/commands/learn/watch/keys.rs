//! What each key asks for.

use crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

#[derive(Clone, Copy, PartialEq)]
pub enum Command {
    Hint,
    Debug,
    Whole,
    List,
    Next,
    Again,
    Reset,
    Yes,
    Keys,
    Quit,
    Enter,
    Back,
    /// By rows, downwards.
    Move(isize),
    /// By screens.
    Turn(isize),
    Redraw,
    Suspend,
    Interrupt,
}

/// For the screen that `?` shows.
pub const EXPLAINED: [(&str, &str); 12] = [
    ("h", "One more hint"),
    ("d", "Debug the thread that failed; `quit` there comes back"),
    ("v", "The whole verdict, or the short one again"),
    ("l", "The list of exercises; Enter opens one"),
    ("n", "The next exercise that is not done; so is Enter, after a pass"),
    ("r", "Grade this one again"),
    ("x", "Put the task back, and keep a copy of your version"),
    ("Up, Down", "Move, as do k and j"),
    ("PgUp, PgDn", "Move by a screen, as do b and Space"),
    ("Home, End", "Move to either end, as do g and G"),
    ("Esc", "Back to the verdict"),
    ("q", "Quit"),
];

pub fn command(key: KeyEvent) -> Option<Command> {
    use Command::*;
    use KeyCode::Char;
    if key.kind == KeyEventKind::Release || key.modifiers.contains(KeyModifiers::ALT) {
        return None;
    }
    if key.modifiers.contains(KeyModifiers::CONTROL) {
        return match key.code {
            Char('c') => Some(Interrupt),
            Char('d') => Some(Quit),
            Char('j') => Some(Enter),
            Char('l') => Some(Redraw),
            Char('z') => Some(Suspend),
            _ => None,
        };
    }
    Some(match key.code {
        KeyCode::Up | Char('k') => Move(-1),
        KeyCode::Down | Char('j') => Move(1),
        KeyCode::PageUp | Char('b') => Turn(-1),
        KeyCode::PageDown | Char(' ') => Turn(1),
        KeyCode::Home | Char('g') => Move(isize::MIN),
        KeyCode::End | Char('G') => Move(isize::MAX),
        KeyCode::Enter => Enter,
        KeyCode::Esc => Back,
        Char(letter) => match letter.to_ascii_lowercase() {
            'h' => Hint,
            'd' => Debug,
            'v' => Whole,
            'l' => List,
            'n' => Next,
            'r' => Again,
            'x' => Reset,
            'y' => Yes,
            '?' => Keys,
            'q' => Quit,
            _ => return None,
        },
        _ => return None,
    })
}
