//! The view in which the user types an index.

use super::{Example, Job, Screen, shapes};
use crate::form::Form;
use crate::formula::{Effect, Kernel, Size, Type};
use crate::limits::{self, refusal};
use crate::outcome::{Outcome, Tone, Verdict, map, places};
use crate::simulation::Simulation;
use warplab::Buffer;
use warplab::internal::{Arg, Call, Observed, Program};
use warplab_grid::{Axis, Dim3, Extent, KernelNeeds, Launch, Major, Shape, counted};
use warplab_picture::SourceFile;
use warplab_plans::FLOAT_BYTES;
use warplab_sim::finding::{Fault, Kind};

const EXAMPLES: [(&str, &str); 7] = [
    ("Matrix", "v=1"),
    ("Vector", "v=1&size=200&block=64"),
    ("Volume", "v=1&size=10x6x4&block=4x4x2"),
    ("No guard", "v=1&guard="),
    ("Grid rounded down", "v=1&grid=4x2"),
    ("Wrong pitch", "v=1&offset=y%20%2A%20height%20+%20x"),
    ("Grid-stride loop", "v=1&size=300&block=32&grid=3&loop=yes"),
];

pub fn knows(key: &str) -> bool {
    shapes::is_key(key) || matches!(key.trim_start_matches("stride-"), "x" | "y" | "z")
}

pub fn open(form: &mut Form, screen: &mut Screen) -> Option<Job> {
    screen.title = "Type your own index".into();
    screen.examples = EXAMPLES.map(|(name, link)| Example { name, link }).into();
    let about = "Each thread works out your formulas and, if the guard lets it, writes \
                 `data[offset]`. This is a formula box, not a Rust compiler: it takes one \
                 expression a line, in Rust's spelling, and every number is a `u32` that wraps.";
    screen.prose.push(("", about.into()));

    form.group("Launch");
    let size = form.text("size", "Size", Extent::new(37, 11, 1), shapes::size(3));
    let usual_block = [[64, 1, 1], [8, 4, 1], [4, 4, 2]][size.rank() - 1];
    let usual_block = Dim3::from_fn(|axis| usual_block[axis as usize]);
    let block = form.text("block", "Block", usual_block, shapes::dim(3));
    let grid = shapes::grid(form, 3);
    let layout = if size.rank() > 1 { shapes::layout(form) } else { Major::Row };
    let shape = Shape::new(FLOAT_BYTES, size, layout);
    let rank = [size, block.into(), grid.unwrap_or(block).into()].map(Extent::rank);
    let kernel = formulas(form, shape, rank.into_iter().max().unwrap_or(1));

    let kernel = kernel.filter(|_| form.is_sound())?;
    let (card, needs) = (limits::of_card(), KernelNeeds::default());
    let launch = match grid.map(|grid| Launch::new(grid, block)) {
        Some(launch) => card.check_over(size, launch, &needs).map(|()| launch),
        None => card.covering(size, block, 0, &needs),
    };
    screen.code = launch.ok().map(|launch| kernel.source(size, launch));
    screen.formulas = launch.ok().map(|launch| (kernel.clone(), size, launch));
    Some(Box::new(move || run(&kernel, shape, launch.map_err(|it| it.to_string())?)))
}

fn formulas(form: &mut Form, shape: Shape, rank: usize) -> Option<Kernel> {
    form.group("Formulas");
    let axes = &Axis::ALL[..rank];
    let coordinate = |&axis: &Axis| {
        let usual = format!("block_idx.{axis} * block_dim.{axis} + thread_idx.{axis}");
        form.formula(&axis.to_string(), &usual, Type::Number, &axes[..axis as usize], rank)
    };
    let coordinates: Vec<_> = axes.iter().map(coordinate).collect();
    let bounds = axes.iter().map(|&axis| format!("{axis} < {}", Size::along(axis, rank).name()));
    let guard =
        form.formula("guard", &bounds.collect::<Vec<_>>().join(" && "), Type::Truth, axes, rank);
    let usual_offset = match (shape.rank(), shape.major) {
        (1, _) => "x",
        (2, Major::Row) => "y * width + x",
        (2, Major::Column) => "x * height + y",
        (_, Major::Row) => "(z * height + y) * width + x",
        (_, Major::Column) => "(x * height + y) * depth + z",
    };
    let offset = form.formula("offset", usual_offset, Type::Number, axes, rank);
    let looping = if form.switch("loop", "Grid-stride loop") { axes } else { &[] };
    let stride = |axis: &Axis| {
        let usual = format!("grid_dim.{axis} * block_dim.{axis}");
        form.formula(&format!("stride-{axis}"), &usual, Type::Number, axes, rank)
    };
    let strides: Vec<_> = looping.iter().map(stride).collect();
    let [coordinates, strides] = [coordinates, strides].map(Option::from_iter);
    Some(Kernel { coordinates: coordinates?, strides: strides?, guard, offset: offset? })
}

fn run(kernel: &Kernel, shape: Shape, launch: Launch) -> Result<Outcome, String> {
    let (simulation, source) = (Simulation::new(), kernel.source(shape.size, launch));
    let (loaded, call, _) = stage(&simulation, kernel, Effect::Store, shape, launch)?;
    let mut ran = simulation.run(&loaded, &call)?;
    let stop = stopped(&ran.observed, &source);
    ran.capture.open_source =
        Box::new(move |_| Some(SourceFile { path: Kernel::FILE.into(), text: source.clone() }));
    if let Some(verdict) = stop {
        return Ok(ran.outcome(vec![verdict]));
    }

    // The trace has only a few blocks of a large launch, so the writes are counted in another run.
    let (_, call, counts) = stage(&simulation, kernel, Effect::Count, shape, launch)?;
    let counts = call.run().and_then(|_| counts.to_vec()).map_err(refusal)?;
    let (is_missed, is_twice) = (|at: usize| counts[at] == 0, |at: usize| counts[at] > 1);
    let verdicts = vec![
        match kernel.strides.is_empty() {
            true => places::missed_by_grid(shape, launch, is_missed),
            false => places::missed(shape, launch, is_missed),
        },
        places::verdict("Written twice", "no element has a second write", shape, launch, is_twice),
        overrun(&ran.observed),
    ];
    Ok(Outcome { map: map::draw(shape, &counts), ..ran.outcome(verdicts) })
}

/// The loaded kernel, its launch, and the zeros that it writes over.
fn stage(
    simulation: &Simulation,
    kernel: &Kernel,
    effect: Effect,
    shape: Shape,
    launch: Launch,
) -> Result<(warplab::Kernel, Call, Buffer<u32>), String> {
    let ptx = kernel.ptx(effect);
    // A loop that ends meets no element twice, so one that runs this long never will.
    let most_steps = (4 * shape.count() * ptx.lines().count() as u64).max(1 << 16);
    let module = simulation.load(Program::parse("formulas.ptx", ptx).map_err(refusal)?)?;
    let loaded = module.kernel(Kernel::NAME).map_err(refusal)?.with_max_steps(most_steps);
    limits::admit(&loaded, launch)?;
    let zeros = vec![0u32; shape.count() as usize];
    let data = simulation.device.upload("data", &zeros).map_err(refusal)?.shaped(shape);
    let sizes = kernel.parameters().into_iter().flat_map(|it| Arg::list((it.of(shape.size),)));
    let arguments: Vec<_> = Arg::list((&data,)).into_iter().chain(sizes).collect();
    let call = loaded.call(launch, arguments).map_err(refusal)?;
    Ok((loaded, call, data))
}

/// A fault after which the counts would mean nothing.
fn stopped(observed: &Observed, source: &str) -> Option<Verdict> {
    observed.findings.iter().find_map(|finding| match finding.kind() {
        Kind::Trap => {
            let line = source.lines().nth(finding.source.line as usize - 1)?.trim();
            let detail = format!("Rust panics at `{line}`");
            Some(Verdict::new(
                Tone::Bad,
                "Division by zero",
                counted(finding.count, "thread"),
                detail,
            ))
        }
        Kind::StepLimit => {
            let detail = "a stride is 0, or brings its coordinate round again";
            Some(Verdict::new(Tone::Bad, "Endless loop", "stopped", detail))
        }
        _ => None,
    })
}

fn overrun(observed: &Observed) -> Verdict {
    let overruns =
        || observed.findings.iter().filter(|it| matches!(it.fault, Fault::OutOfBounds { .. }));
    match overruns().next() {
        None => Verdict::new(Tone::Good, "Overrun", "none", "every write is inside the array"),
        Some(first) => {
            let writes = counted(overruns().map(|finding| finding.count).sum::<u64>(), "write");
            let who = first.who(first.thread, first.block);
            Verdict::new(Tone::Bad, "Overrun", writes, format!("the first by {who}"))
        }
    }
}
