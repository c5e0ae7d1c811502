//! A guard or a barrier that is not there, and a guard that comes too early.

use super::{Edit, Kind, Suspects};
use crate::exercises::slips::outline::{Form, Name, Outline, Role, Site};
use warplab_grid::Axis;

const BARRIER: &str = "cuda_std::thread::sync_threads()";

/// `position < size`
struct Bound<'a> {
    axis: Axis,
    position: &'a str,
    size: String,
}

impl Bound<'_> {
    /// Whatever the types of the two.
    fn code(&self) -> String {
        format!("({} as u64) < ({} as u64)", self.position, self.size)
    }

    fn shown(&self) -> String {
        format!("{} < {}", self.position, self.size)
    }

    fn opposite(&self) -> String {
        format!("{} >= {}", self.position, self.size)
    }
}

fn bounds(site: &Site) -> Vec<Bound<'_>> {
    let size = |name: &Name| match name.role {
        Role::Size => Some(name.text.clone()),
        Role::Slice => Some(format!("{}.len()", name.text)),
        _ => None,
    };
    let mut bounds = Vec::new();
    for name in &site.scope {
        if let Role::Position { axis, .. } = name.role {
            let sizes = site.scope.iter().filter_map(size);
            bounds.extend(sizes.map(|size| Bound { axis, position: &name.text, size }));
        }
    }
    bounds
}

pub fn add_guards(outline: &Outline, suspects: &mut Suspects) {
    // The thread's position is whole after the last statement that works on it.
    let settled = outline
        .sites
        .iter()
        .rfind(|site| matches!(site.form, Form::AfterStatement { declares_position: true }));
    let mut conditions =
        outline.sites.iter().filter(|site| matches!(site.form, Form::Condition { .. }));
    match (conditions.next(), settled) {
        (Some(first), _) => {
            [first].into_iter().chain(conditions).for_each(|it| too_wide(outline, it, suspects));
        }
        (None, Some(site)) => absent(site, suspects),
        (None, None) => {}
    }
}

fn too_wide(outline: &Outline, site: &Site, suspects: &mut Suspects) {
    let condition = outline.text(&site.bytes);
    let leaves = matches!(site.form, Form::Condition { leaves: true });
    for bound in bounds(site) {
        let Bound { position, size, .. } = &bound;
        let (joint, test, code) = match leaves {
            true => ("||", bound.opposite(), format!("!({})", bound.code())),
            false => ("&&", bound.shown(), bound.code()),
        };
        if condition.split(joint).any(|known| known.trim() == test) {
            continue;
        }
        suspects.add(
            Kind::MissingGuard,
            format!("This guard lets threads through whose `{position}` is `{size}` or more. It must also test `{test}`."),
            vec![Edit::whole(site, format!("({condition}) {joint} {code}"))],
        );
    }
}

fn absent(site: &Site, suspects: &mut Suspects) {
    let bounds = bounds(site);
    let mut guards: Vec<Vec<&Bound>> = bounds.iter().map(|bound| vec![bound]).collect();
    for x in bounds.iter().filter(|bound| bound.axis == Axis::X) {
        let ys = bounds.iter().filter(|y| y.axis == Axis::Y && y.size != x.size);
        guards.extend(ys.map(|y| vec![x, y]));
    }
    for guard in guards {
        let joined = |part: &dyn Fn(&&Bound) -> String| {
            guard.iter().map(part).collect::<Vec<_>>().join(" && ")
        };
        suspects.add(
            Kind::MissingGuard,
            format!(
                "The launch has threads to spare, and no guard stops them. From here on, only those with `{}` have work.",
                joined(&|bound| bound.shown())
            ),
            vec![Edit::whole(site, format!("if !({}) {{ return; }}", joined(&|bound| bound.code())))],
        );
    }
}

pub fn add_early_returns(outline: &Outline, suspects: &mut Suspects) {
    for site in
        outline.sites.iter().filter(|it| matches!(it.form, Form::Condition { leaves: true }))
    {
        let meeting = outline.sites.iter().find_map(|later| match &later.form {
            Form::Call { function } if later.bytes.start > site.bytes.end => {
                let name = outline.text(function);
                (name.starts_with("warp_shuffle") || name == "sync_threads").then_some(name)
            }
            _ => None,
        });
        if let Some(name) = meeting {
            suspects.add(
                Kind::EarlyReturn,
                format!("Threads that return here never come to `{name}`, where the others need them. Let them stay: your other guards keep them from the data."),
                vec![Edit::whole(site, "false".into())],
            );
        }
    }
}

pub fn add_barriers(outline: &Outline, suspects: &mut Suspects) {
    if !outline.source.contains("shared") {
        return;
    }
    for site in &outline.sites {
        match &site.form {
            Form::AfterStatement { .. } => suspects.add(
                Kind::MissingBarrier,
                "A barrier is missing: the block must wait here, with `sync_threads()`.".into(),
                vec![Edit::whole(site, format!("{BARRIER};"))],
            ),
            Form::Call { function } => {
                let does = match outline.text(function) {
                    "sync_warp" => "waits only for the 32 threads of one warp",
                    name if name.ends_with("_fence") => {
                        "orders a thread's own accesses, and waits for nobody"
                    }
                    _ => continue,
                };
                let name = outline.text(function);
                suspects.add(
                    Kind::NotABarrier,
                    format!(
                        "`{name}` {does}. The whole block must wait here, with `sync_threads()`."
                    ),
                    vec![Edit { shown: function.clone(), ..Edit::whole(site, BARRIER.into()) }],
                );
            }
            _ => {}
        }
    }
}
