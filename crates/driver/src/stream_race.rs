//! Two launches, copies or frees that touch the same bytes, with nothing to order them.

use crate::Launched;
use serde::{Serialize, Serializer};
use std::sync::Arc;
use warplab_grid::{counted, grouped};
use warplab_sim::finding::{Source, Wording};

#[derive(Debug, Serialize)]
pub struct StreamRace {
    pub buffer: String,
    /// The first stretch that both touch.
    pub first_byte: u64,
    pub bytes: u64,
    /// The one that was issued first, and then the other.
    pub sides: [Party; 2],
    /// How often these two have raced.
    #[serde(skip)]
    pub count: u64,
}

#[derive(Debug, Serialize)]
pub struct Party {
    #[serde(flatten)]
    pub operation: Operation,
    pub action: Action,
    /// Where in its kernel a launch does it.
    pub source: Option<Source>,
}

/// One piece of a stream's work.
#[derive(Clone, Debug, Serialize)]
pub struct Operation {
    /// The entry point that issued it.
    #[serde(serialize_with = "shared")]
    pub call: Arc<str>,
    /// In words, such as `stream 2`.
    #[serde(serialize_with = "shared")]
    pub stream: Arc<str>,
    pub kernel: Option<String>,
    #[serde(serialize_with = "shared_if_any")]
    pub launch: Option<Arc<Launched>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Write,
    Atomic,
    Read,
    Allocate,
    Free,
}

fn shared<S: Serializer>(text: &Arc<str>, out: S) -> Result<S::Ok, S::Error> {
    text.as_ref().serialize(out)
}

fn shared_if_any<S: Serializer>(launch: &Option<Arc<Launched>>, out: S) -> Result<S::Ok, S::Error> {
    launch.as_deref().serialize(out)
}

impl StreamRace {
    /// The side that a report points at, and the other. It is the later one that has a line.
    pub fn main_and_other(&self) -> (&Party, &Party) {
        let [first, second] = &self.sides;
        if second.source.is_none() && first.source.is_some() {
            (first, second)
        } else {
            (second, first)
        }
    }

    pub fn wording(&self) -> Wording {
        let ([first, second], (main, other)) = (&self.sides, self.main_and_other());
        let place =
            format!("{} from byte {}", counted(self.bytes, "byte"), grouped(self.first_byte));
        let mut notes = vec![
            format!("{} first, then {}", first.deed(), second.deed()),
            format!("both touch {place}, and nothing makes the second wait for the first"),
        ];
        notes.extend(self.sides.iter().filter_map(|side| {
            let launch = side.operation.launch.as_ref()?;
            Some(format!("`{}` was launched with {launch}", launch.kernel))
        }));
        notes.dedup();
        // Two programs' line tables may name different files alike.
        let program =
            |side: &Party| side.operation.launch.as_ref().map(|l| Arc::as_ptr(&l.program));
        let other_line = other.source.clone().filter(|_| program(other) == program(main));
        Wording {
            from_column: false,
            title: format!("{} and {} race on `{}`", first.name(), second.name(), self.buffer),
            label: main.deed(),
            other: other_line.map(|source| (source, other.deed())),
            notes,
            help: self.help(),
        }
    }

    /// The same two lines or calls, whichever came first.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let [a, b] = self.sides.each_ref().map(Party::identity);
        let theirs = other.sides.each_ref().map(Party::identity);
        theirs == [a, b] || theirs == [b, a]
    }

    fn help(&self) -> String {
        let [first, second] = self.sides.each_ref().map(|side| &side.operation);
        if first.stream == second.stream && second.call.starts_with("cuGraphLaunch") {
            return "add a dependency between the graph's two nodes".into();
        }
        let earlier = &first.stream;
        match self.sides[1].action {
            Action::Free => format!("synchronize {earlier} before the memory is freed or dropped"),
            _ => format!(
                "use one stream for both, or synchronize {earlier} in between, or wait for an event recorded in it"
            ),
        }
    }
}

impl Party {
    fn identity(&self) -> (&str, Option<&Source>, Action) {
        let Operation { call, kernel, .. } = &self.operation;
        (kernel.as_deref().unwrap_or(call), self.source.as_ref(), self.action)
    }

    fn name(&self) -> String {
        let Operation { call, kernel, .. } = &self.operation;
        kernel.as_ref().map_or_else(|| call.to_string(), |kernel| format!("`{kernel}`"))
    }

    fn deed(&self) -> String {
        let verb = match self.action {
            Action::Read => "reads",
            Action::Write => "writes",
            Action::Atomic => "atomically updates",
            Action::Allocate => "allocates",
            Action::Free => "frees",
        };
        format!("{} {verb} it in {}", self.name(), self.operation.stream)
    }
}
