//! The view of a pitfall and its fix.

use super::{Job, Screen, shapes};
use crate::carried::PITFALLS;
use crate::form::{Choice, Form, Kind};
use crate::limits::{self, refusal};
use crate::outcome::{Figure, Outcome, Tone, Verdict, figures, lead, places};
use crate::simulation::{Simulation, is_marked};
use warplab::internal::{Arg, Call};
use warplab::{Buffer, Kernel};
use warplab_course::pitfalls::{self, Experiment, Harm, Measure, Pitfall, Setting};
use warplab_grid::{Dim3, Extent, Major, Shape, counted, grouped, parse};
use warplab_picture::Compared;
use warplab_plans::FLOAT_BYTES;

const MOST_PRINTED_LINES: usize = 3;

#[derive(Clone, Copy)]
struct Chosen {
    pitfall: &'static Pitfall,
    setting: Setting,
    grid: Option<Dim3>,
}

pub fn open(form: &mut Form, screen: &mut Screen) -> Option<Job> {
    form.group("Pitfall");
    let all: Vec<_> = pitfalls::all().collect();
    let named = |pitfall: &&Pitfall| Choice {
        group: if pitfall.harm == Harm::Correctness { "Wrong" } else { "Right, but slow" },
        ..Choice::new(pitfall.name, pitfall.name)
    };
    let pitfall =
        all[form.choice(Kind::Menu, "pitfall", "Pitfall", all.iter().map(named).collect())];
    let sides = vec![Choice::new("no", "The fault"), Choice::new("yes", "The fix")];
    let fixed = form.choice(Kind::Buttons, "fixed", "Show", sides) == 1;

    form.group("Launch");
    let mut setting = Setting::new(fixed, limits::resident_threads());
    let usual = (pitfall.experiment)(setting);
    let rank = usual.size.rank().max(Extent::from(usual.launch.block).rank());
    // A pitfall whose kernels are written for one size or block passes over any other.
    let other = Some(Dim3::line(7));
    let probe = (pitfall.experiment)(Setting { size: other, block: other, ..setting });
    if probe.size != usual.size {
        let read = |text: &str| parse::narrowed_axes(shapes::size(rank)(text)?);
        setting.size = form.optional("size", "Size", usual.size, read);
    }
    let legal = |text: &str| {
        let block = shapes::dim(rank)(text)?;
        let checked = limits::of_card().check_block(block, 0, &Default::default());
        checked.map(|()| block).map_err(|error| error.to_string())
    };
    setting.block = form.optional("block", "Block", usual.launch.block, legal);
    let planned = (pitfall.experiment)(setting);
    let grid = form.optional("grid", "Grid", planned.launch.grid, shapes::dim(rank));

    screen.title = pitfall.title.into();
    screen.prose = vec![("Why", pitfall.why.into()), ("Fix", pitfall.fix.into())];
    // The host's line would not be the one that ran.
    let host = planned.host_code.filter(|line| {
        grid.is_none() && (setting.block.is_none() || !line.contains(char::is_numeric))
    });
    let host = host.map(|line| format!("\n// On the host:\n{line}\n")).unwrap_or_default();
    screen.code = Some(PITFALLS.code(planned.kernel) + &host);
    let chosen = Chosen { pitfall, setting, grid };
    Some(Box::new(move || chosen.run(&Simulation::new())))
}

struct Staged {
    experiment: Experiment,
    kernel: Kernel,
    call: Call,
    input: Buffer<f32>,
    output: Buffer<f32>,
}

impl Chosen {
    fn experiment(self, fixed: bool) -> Experiment {
        let mut experiment = (self.pitfall.experiment)(Setting { fixed, ..self.setting });
        let launch = &mut experiment.launch;
        launch.block = self.setting.block.unwrap_or(launch.block);
        launch.grid = self.grid.unwrap_or(launch.grid);
        experiment
    }

    /// They are not, if the fault was in the launch and the user has typed another.
    fn are_sides_different(self) -> bool {
        let [fault, fix] = [false, true].map(|fixed| self.experiment(fixed));
        (fault.kernel, fault.launch, fault.scalars) != (fix.kernel, fix.launch, fix.scalars)
    }

    fn stage(self, simulation: &Simulation, fixed: bool) -> Result<Staged, String> {
        let experiment = self.experiment(fixed);
        let Experiment { launch, size, input_len, sampler, .. } = experiment;
        let kernel =
            simulation.load(PITFALLS.program())?.kernel(experiment.kernel).map_err(refusal)?;
        limits::admit(&kernel, launch)?;

        let input_size =
            if size.count() == Some(input_len) { size } else { Extent::line(input_len) };
        let input = simulation.input("input", floats(input_size), |i| sampler(0, i))?;
        let output = simulation.output("output", floats(size))?;
        let scalars = experiment.scalars.iter().flat_map(|&scalar| Arg::list((scalar,)));
        let arguments: Vec<_> = Arg::list((&input, &output)).into_iter().chain(scalars).collect();
        let call = kernel.call(launch, arguments).map_err(refusal)?;
        Ok(Staged { experiment, kernel, call, input, output })
    }

    fn run(self, simulation: &Simulation) -> Result<Outcome, String> {
        let staged = self.stage(simulation, self.setting.fixed)?;
        let mut ran = simulation.run(&staged.kernel, &staged.call)?;
        let (shape, launch) = (floats(staged.experiment.size), staged.experiment.launch);
        let compared = staged.compared()?;
        let written = &ran.coverage(&staged.output).written;
        let mut verdicts = vec![
            results(&compared),
            places::missed_by_grid(shape, launch, |i| !is_marked(written, i)),
            Verdict::of_checks(&ran.observed),
        ];
        let printed: Vec<_> = ran.observed.output.lines().collect();
        if !printed.is_empty() {
            let shown = printed[..printed.len().min(MOST_PRINTED_LINES)].join("\n");
            let count = counted(printed.len() as u64, "line");
            verdicts.push(Verdict::new(Tone::Plain, "Printed", count, shown));
        }
        ran.capture.compared.push(compared);
        let mut outcome = ran.outcome(verdicts);
        let is_typed = self.grid.is_some() || self.setting.block.is_some();
        let lead = match self.pitfall.harm {
            _ if is_typed && !self.are_sides_different() => None,
            Harm::Speed(measure) => self.compare(simulation, measure, &mut outcome.figures),
            Harm::Correctness if self.setting.fixed => None,
            Harm::Correctness => lead::hidden_fault(&outcome.verdicts),
        };
        outcome.verdicts.splice(..0, lead);
        Ok(outcome)
    }

    /// Sets the figure that shows a speed pitfall's cost beside its twin's, if the twin can run.
    fn compare(
        self,
        simulation: &Simulation,
        measure: Measure,
        all: &mut [Figure],
    ) -> Option<Verdict> {
        let ours = all.iter_mut().find(|figure| figure.measure == measure)?;
        let theirs = self.figure_of_twin(simulation, measure);
        ours.telling = true;
        if let Some(theirs) = &theirs {
            let side = if self.setting.fixed { "fault" } else { "fix" };
            ours.note = format!("{} with the {side}", theirs.value);
        }
        Some(lead::counter(ours, theirs.as_ref(), self.setting.fixed))
    }

    fn figure_of_twin(self, simulation: &Simulation, measure: Measure) -> Option<Figure> {
        let twin = self.stage(simulation, !self.setting.fixed).ok()?;
        let counters = twin.call.run().ok()?.counters?.total;
        let all = figures(twin.experiment.launch, twin.kernel.needs(), &counters);
        all.into_iter().find(|figure| figure.measure == measure)
    }
}

impl Staged {
    fn compared(&self) -> Result<Compared, String> {
        let input = self.input.to_vec().map_err(refusal)?;
        let output = self.output.to_vec().map_err(refusal)?;
        let expected = |i| (self.experiment.expected)(&input, i);
        let is_wrong = |&i: &usize| output[i].to_bits() != expected(i).to_bits();
        let wrong: Vec<_> = (0..output.len()).filter(is_wrong).collect();
        // An element that no thread wrote holds only the filler.
        let first = wrong.first().filter(|&&i| !output[i].is_nan());
        Ok(Compared {
            array: "output".into(),
            checked: output.len() as u64,
            wrong: wrong.len() as u64,
            first_values: first
                .map(|&i| [expected(i), output[i]].map(|it| f64::from(it).to_string())),
            places: wrong.into_iter().map(|i| i as u64).collect(),
        })
    }
}

fn results(Compared { checked, wrong, places, .. }: &Compared) -> Verdict {
    let all = grouped(*checked);
    match places.first() {
        None => Verdict::new(Tone::Good, "Results", "right", format!("all {all} equal the CPU's")),
        Some(first) => {
            let answer = format!("{} of {all} wrong", grouped(*wrong));
            Verdict::new(Tone::Bad, "Results", answer, format!("the first is `output[{first}]`"))
        }
    }
}

fn floats(size: Extent) -> Shape {
    Shape::new(FLOAT_BYTES, size, Major::Row)
}
