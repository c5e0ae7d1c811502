//! Whose file is whose, from the names that each platform gives them.

use super::files::File;
use regex_lite::Regex;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Layout {
    Moodle,
    Canvas,
    Blackboard,
    /// A folder or a zip for each learner, as GitHub Classroom's clones are.
    Folders,
    OneLearner,
}

#[derive(Serialize)]
pub struct Learner {
    /// The name of their folder, where they have one.
    pub name: String,
    /// Their name, without what the platform adds.
    pub learner: String,
    /// The platform's number for them.
    pub id: Option<String>,
    /// Only Canvas says so.
    pub late: bool,
}

/// A file of one learner's.
pub struct Upload {
    pub file: File,
    /// Its path among that learner's files, under the name that they gave it.
    pub own_path: Vec<String>,
    /// Greater for a later attempt, where the platform tells.
    pub attempt: u64,
}

pub struct Shares {
    pub layout: Layout,
    pub learners: Vec<(Learner, Vec<Upload>)>,
    pub ignored: Vec<String>,
}

/// How each platform begins the name of a learner's file or folder. Blackboard translates `attempt`.
static LABELS: LazyLock<[(Layout, Regex); 3]> = LazyLock::new(|| {
    [
        (Layout::Moodle, r"^(?<name>.+?)_(?<id>\d+)_assignsubmission_[a-z]+_?"),
        (Layout::Blackboard, r"^(?<name>.+?)_[^_]+_(?<attempt>\d{4}(-\d\d){5})_?"),
        (
            Layout::Canvas,
            r"^((?<name>\D[^_]*(_\D[^_]*)*?)_)??(?<late>(?i:late)_)?(?<id>\d+)_((?<attempt>\d{3,})_|(text|link)\.html$)",
        ),
    ]
    .map(|(layout, pattern)| (layout, Regex::new(pattern).expect("a valid pattern")))
});

/// What a platform put before the learner's own name for a file.
struct Label<'a> {
    name: &'a str,
    id: Option<&'a str>,
    late: bool,
    attempt: u64,
    rest: &'a str,
}

/// As this platform would have labelled it.
fn label(entry: &str, is_folder: bool, platform: Layout) -> Option<Label<'_>> {
    // Only Moodle labels folders, and `lab_1_2026_ann` is no folder of Canvas's.
    if platform != Layout::Moodle && is_folder && without_zip(entry) == entry {
        return None;
    }
    let (_, pattern) = LABELS.iter().find(|known| known.0 == platform)?;
    let found = pattern.captures(entry)?;
    let rest = &entry[found.get(0)?.end()..];
    // Blackboard's export itself is named much like an attempt.
    if rest.eq_ignore_ascii_case(".zip") {
        return None;
    }
    let part = |name| found.name(name).map(|part| part.as_str());
    Some(Label {
        name: part("name").or(part("id"))?,
        id: part("id"),
        late: part("late").is_some(),
        attempt: part("attempt").and_then(|it| it.replace('-', "").parse().ok()).unwrap_or(0),
        rest,
    })
}

/// The one that explains the most names at `depth`, since a learner's own name for a file can look
/// like another's label. Of those that tie, the first.
fn platform(files: &[File], depth: usize) -> Option<Layout> {
    let here =
        files.iter().filter_map(|file| Some((file.path.get(depth)?, is_folder(file, depth))));
    let entries: BTreeSet<_> = here.collect();
    let labelled = |&platform: &Layout| {
        entries.iter().filter(|it| label(it.0, it.1, platform).is_some()).count()
    };
    // Any file with two numbers in its name can pass for one of Canvas's, which labels them all.
    let least = |platform: Layout| match platform {
        Layout::Canvas => entries.iter().filter(|it| !it.1).count() / 2 + 1,
        _ => 1,
    };
    LABELS.iter().rev().map(|it| it.0).filter(|it| labelled(it) >= least(*it)).max_by_key(labelled)
}

pub fn one_learner(root: &Path, files: Vec<File>) -> Shares {
    let root = std::path::absolute(root).unwrap_or(root.into());
    let name = root.file_name().unwrap_or(root.as_os_str()).to_string_lossy();
    let upload = |file: File| Upload { own_path: file.path.clone(), attempt: 0, file };
    let learners = vec![(unlabelled(&name), files.into_iter().map(upload).collect())];
    Shares { layout: Layout::OneLearner, learners, ignored: Vec::new() }
}

pub fn share_out(root: &Path, files: Vec<File>, is_answer: &dyn Fn(&File) -> bool) -> Shares {
    let depth = class_depth(&files, is_answer);
    let layout = platform(&files, depth).unwrap_or(Layout::Folders);
    let is_loose = |file: &File| owner(file, depth, layout).is_none();
    let (loose, owned): (Vec<_>, Vec<_>) =
        files.iter().filter(|file| is_answer(file)).partition(|file| is_loose(file));
    // A course's folder or a crate may keep answers in one more folder, such as `src` or `old`.
    let is_project =
        files.iter().any(|file| matches!(&file.path[..], [name] if name == "Cargo.toml"));
    let folders: BTreeSet<_> = owned.iter().map(|file| &file.path[..=depth]).collect();
    if (owned.is_empty() && !loose.is_empty()) || (is_project && folders.len() == 1) {
        return one_learner(root, files);
    }
    let mut ignored = Vec::new();
    let mut learners = BTreeMap::<_, (Learner, Vec<Upload>)>::new();
    for file in files {
        let Some((learner, attempt, own_path)) = owner(&file, depth, layout) else {
            if !file.is_folder() {
                ignored.push(file.name().to_owned());
            }
            continue;
        };
        let (late, key) = (learner.late, (learner.learner.clone(), learner.id.clone()));
        let (learner, uploads) = learners.entry(key).or_insert((learner, Vec::new()));
        learner.late |= late;
        uploads.push(Upload { file, own_path, attempt });
    }
    let mut learners: Vec<_> = learners.into_values().collect();
    if layout == Layout::Blackboard {
        drop_title(&mut learners);
    }
    Shares { layout, learners, ignored }
}

/// Whose a file is, going by the part of its path at `depth`.
fn owner(file: &File, depth: usize, layout: Layout) -> Option<(Learner, u64, Vec<String>)> {
    let (entry, below) = file.path.get(depth..)?.split_first()?;
    let is_folder = is_folder(file, depth);
    let Some(Label { name, id, late, attempt, rest }) = label(entry, is_folder, layout) else {
        // A zip that could not be opened is still someone's.
        let is_someones = is_folder || without_zip(entry) != entry;
        return is_someones.then(|| (unlabelled(entry), 0, below.to_vec()));
    };
    let learner = Learner {
        name: if is_folder && rest.is_empty() { entry } else { name }.into(),
        learner: name.into(),
        id: id.map(String::from),
        late,
    };
    let own_name = Some(rest.to_owned()).filter(|name| !name.is_empty());
    Some((learner, attempt, own_name.into_iter().chain(below.iter().cloned()).collect()))
}

fn is_folder(file: &File, depth: usize) -> bool {
    file.path.len() > depth + 1 || file.is_folder()
}

/// How many folders wrap the whole class. A lone folder is a wrapper if what is in it has a
/// platform's labels, or is several folders, with answers in one or, beside a Cargo.toml, in two.
/// Otherwise it is a class of one.
fn class_depth(files: &[File], is_answer: &dyn Fn(&File) -> bool) -> usize {
    let answers: Vec<_> = files.iter().filter(|file| is_answer(file)).collect();
    for depth in 0.. {
        let here = || files.iter().filter(|file| file.path.len() > depth);
        if platform(files, depth).is_some() {
            return depth;
        }
        if answers.iter().any(|file| file.path.len() == depth + 1) {
            break;
        }
        let folders = here().filter(|file| is_folder(file, depth));
        if folders.map(|file| &file.path[depth]).collect::<BTreeSet<_>>().len() != 1 {
            let with_answers: BTreeSet<_> = answers.iter().map(|file| &file.path[depth]).collect();
            let is_crate = here().any(|file| file.path[depth] == "Cargo.toml");
            return if with_answers.len() > usize::from(is_crate) { depth } else { 0 };
        }
    }
    0
}

fn unlabelled(entry: &str) -> Learner {
    let name = without_zip(entry);
    Learner { name: name.into(), learner: name.into(), id: None, late: false }
}

fn without_zip(name: &str) -> &str {
    name.rsplit_once('.').filter(|(_, end)| end.eq_ignore_ascii_case("zip")).map_or(name, |it| it.0)
}

/// Blackboard puts the assignment's title and `_` before each user name, and either may hold a `_`.
fn drop_title(learners: &mut [(Learner, Vec<Upload>)]) {
    let mut labelled: Vec<_> = (learners.iter_mut())
        .filter(|(_, uploads)| uploads.iter().any(|upload| upload.attempt > 0))
        .map(|(learner, _)| learner)
        .collect();
    let Some(first) = labelled.first().map(|learner| learner.name.clone()) else { return };
    let mut titles = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    let shared = titles.find(|title| labelled.iter().all(|it| it.name.starts_with(title)));
    for learner in &mut labelled {
        learner.name.drain(..shared.map_or(0, str::len));
        learner.learner.clone_from(&learner.name);
    }
}
