//! Watching on a terminal. Grading has threads of its own, so keys are answered meanwhile, and a
//! verdict is shown before the search for its slip has ended.

use super::draw::{self, Screen, View};
use super::keys::{self, Command};
use super::saves::{BETWEEN_LOOKS, Saves};
use super::terminal::{Debugging, Terminal};
use crate::commands::learn::check::{self, Checked};
use crate::commands::learn::{OpenCourse, debug, study, tutor};
use crate::failure::Failure;
use crate::render;
use crossterm::event::{self, Event};
use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, PoisonError};
use std::thread::Scope;
use std::time::{Duration, Instant};
use warplab_course::exercises::{Exercise, Slip, Tutor};
use warplab_toolchain::Progress;

/// How long a finished grading may wait to be seen.
const BETWEEN_POLLS: Duration = Duration::from_millis(15);

/// What a compiler's set-up is doing, which may not be printed over the screen.
static SETTING_UP: Mutex<String> = Mutex::new(String::new());

enum News {
    Graded(Result<Box<Checked>, Failure>),
    /// The end of the search after that grading.
    Searched(u64, Option<Slip>),
}

struct Session<'scope, 'a> {
    opened: &'a OpenCourse,
    tutor: &'a Tutor,
    scope: &'scope Scope<'scope, 'a>,
    /// Counts the gradings. A search goes on only while its own is the latest.
    latest: &'a AtomicU64,
    news: (Sender<News>, Receiver<News>),
    saves: Saves<'a>,
    current: &'a Exercise,
    /// Whether `current` is to be graded once the grading at hand has ended.
    is_due: bool,
    screen: Screen,
    terminal: Terminal,
}

pub fn run(opened: &OpenCourse, first: &Exercise) -> Result<(), Failure> {
    let (tutor, latest) = (&tutor(note_progress)?, &AtomicU64::new(0));
    std::thread::scope(|scope| {
        let mut session = Session {
            opened,
            tutor,
            scope,
            latest,
            news: mpsc::channel(),
            saves: Saves::new(opened),
            current: first,
            is_due: true,
            screen: Screen::new(&first.name, study::list(opened)?),
            terminal: Terminal::open().map_err(lost)?,
        };
        let ending = session.watch();
        let is_grading = session.screen.is_grading;
        latest.fetch_add(1, Relaxed);
        drop(session);
        if is_grading {
            render::note("waiting for the compiler to finish; Ctrl-C stops it");
        }
        ending
    })
}

fn note_progress(progress: Progress) {
    if let Progress::Step { number, of, title } = progress {
        *SETTING_UP.lock().unwrap_or_else(PoisonError::into_inner) =
            format!("Setting up the compiler, once: [{number}/{of}] {title}");
    }
}

fn lost(cause: io::Error) -> Failure {
    Failure::Environment(format!("cannot use the terminal: {cause}"))
}

impl<'a> Session<'_, 'a> {
    fn watch(&mut self) -> Result<(), Failure> {
        let (mut last_look, mut drawn_at) = (Instant::now(), None);
        loop {
            let mut has_changed = self.take_news()?;
            if !self.screen.is_grading && !self.is_due && last_look.elapsed() >= BETWEEN_LOOKS {
                last_look = Instant::now();
                if let Some(saved) = self.saves.look() {
                    self.open(saved);
                }
            }
            if self.is_due && !self.screen.is_grading {
                self.start_grading();
                has_changed = true;
            }
            let size = self.terminal.size();
            if has_changed || drawn_at.replace(size) != Some(size) {
                let rows = draw::rows(&mut self.screen, size);
                self.terminal.show(size, rows).map_err(lost)?;
            }
            if !event::poll(BETWEEN_POLLS).map_err(lost)? {
                continue;
            }
            drawn_at = None;
            match event::read().map_err(lost)? {
                Event::Key(key) => match keys::command(key) {
                    Some(Command::Quit) => return Ok(()),
                    command => self.obey(command)?,
                },
                _ => self.terminal.forget_screen(),
            }
        }
    }

    /// Whether there was any.
    fn take_news(&mut self) -> Result<bool, Failure> {
        let step = std::mem::take(&mut *SETTING_UP.lock().unwrap_or_else(PoisonError::into_inner));
        if !step.is_empty() {
            self.screen.notice = Some(step);
            return Ok(true);
        }
        let screen = &mut self.screen;
        match self.news.1.try_recv() {
            Err(_) => return Ok(false),
            Ok(News::Graded(checked)) => {
                let checked = checked?;
                self.saves.note_graded(&checked.verdict);
                (screen.is_grading, screen.listing) = (false, study::list(self.opened)?);
                screen.notice.take_if(|notice| notice.starts_with("Setting up"));
                if checked.verdict.name == screen.name {
                    (screen.checked, screen.is_searching) = (Some(checked), true);
                }
            }
            Ok(News::Searched(grading, slip)) => {
                if let Some(checked) = &mut screen.checked
                    && grading == self.latest.load(Relaxed)
                    && screen.is_searching
                {
                    (checked.slip, screen.is_searching) = (slip, false);
                }
            }
        }
        Ok(true)
    }

    fn start_grading(&mut self) {
        let Self { opened, tutor, latest, current: exercise, .. } = *self;
        let (grading, news) = (latest.fetch_add(1, Relaxed) + 1, self.news.0.clone());
        (self.is_due, self.screen.is_grading, self.screen.is_searching) = (false, true, false);
        self.scope.spawn(move || {
            let checked = check::graded(opened, tutor, exercise);
            let file = opened.folder.file(exercise);
            let search =
                checked.as_ref().ok().and_then(|it| tutor.search(exercise, &file, &it.verdict));
            let _ = news.send(News::Graded(checked.map(Box::new)));
            let slip = search.and_then(|search| search.run(&|| latest.load(Relaxed) == grading));
            let _ = news.send(News::Searched(grading, slip));
        });
    }

    fn open(&mut self, exercise: &'a Exercise) {
        if exercise.name != self.screen.name {
            self.screen.name.clone_from(&exercise.name);
            (self.screen.checked, self.screen.is_searching) = (None, false);
        }
        if !matches!(self.screen.view, View::Whole) {
            self.screen.turn_to(View::Short);
        }
        (self.current, self.is_due, self.screen.top) = (exercise, true, 0);
    }

    fn obey(&mut self, command: Option<Command>) -> Result<(), Failure> {
        let (opened, screen) = (self.opened, &mut self.screen);
        screen.notice = None;
        let was_asked = std::mem::take(&mut screen.asks_to_reset);
        let chosen = match screen.view {
            View::List { chosen } => &opened.course.exercises[chosen],
            _ => self.current,
        };
        let Some(command) = command else { return Ok(()) };
        match (command, &screen.view) {
            (Command::Interrupt, _) => self.terminal.interrupt(),
            (Command::Yes, _) if was_asked => self.reset(chosen)?,
            _ if was_asked => {}
            (Command::Reset, _) => screen.asks_to_reset = true,
            (Command::Move(rows), _) => screen.move_by(rows),
            (Command::Turn(screens), _) => {
                screen.move_by(screens * draw::body_rows(self.terminal.size()) as isize);
            }
            (Command::Back, _)
            | (Command::Whole, View::Whole)
            | (Command::List, View::List { .. })
            | (Command::Keys, View::Keys) => screen.turn_to(View::Short),
            (Command::Whole, _) => screen.turn_to(View::Whole),
            (Command::Keys, _) => screen.turn_to(View::Keys),
            (Command::Hint, _) => {
                screen.turn_to(View::Hints(study::hint(opened, chosen)?));
                // The new one is the last.
                screen.move_by(isize::MAX);
            }
            (Command::List, _) => {
                screen.listing = study::list(opened)?;
                let is_current = |it: &study::Listed| it.name == screen.name;
                let chosen = screen.listing.exercises.iter().position(is_current).unwrap_or(0);
                screen.turn_to(View::List { chosen });
            }
            (Command::Enter, View::List { .. }) | (Command::Again, _) => self.open(chosen),
            (Command::Enter, View::Short | View::Whole) => self.go_on(0)?,
            (Command::Next, _) => self.go_on(1)?,
            (Command::Debug, _) => self.debug()?,
            (Command::Redraw, _) => self.terminal.forget_screen(),
            (Command::Suspend, _) => self.terminal.suspend().map_err(lost)?,
            (Command::Enter | Command::Yes | Command::Quit, _) => {}
        }
        Ok(())
    }

    /// Opens the first exercise that is not done, looking from so many after this one.
    fn go_on(&mut self, skipped: usize) -> Result<(), Failure> {
        let OpenCourse { course, folder, .. } = self.opened;
        let mut from_here = course.exercises.iter().skip_while(|it| it.name != self.current.name);
        match folder.next(course, from_here.nth(skipped))? {
            Some(next) => self.open(next),
            None => self.screen.notice = Some("Every exercise is done.".into()),
        }
        Ok(())
    }

    fn reset(&mut self, exercise: &'a Exercise) -> Result<(), Failure> {
        let backup = study::reset(self.opened, exercise)?.backup;
        self.screen.notice = backup.map(|backup| format!("Your version is in {backup}."));
        self.open(exercise);
        Ok(())
    }

    fn debug(&mut self) -> Result<(), Failure> {
        let Some(checked) = self.screen.checked.as_ref().filter(|_| !self.screen.is_grading) else {
            return Ok(());
        };
        let session = || {
            let _debugging = Debugging::begin();
            let file = self.opened.folder.file(self.current);
            debug::session(self.tutor, self.current, &file, &checked.verdict, &[])
        };
        let ended = match debug::can_open(&checked.verdict) {
            Ok(()) => self.terminal.lend(session).map_err(lost)?,
            refused => refused,
        };
        self.screen.notice = ended.err().map(|failure| failure.to_string());
        Ok(())
    }
}
