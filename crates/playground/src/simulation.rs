//! A simulator that traces its first launch, and the picture of that launch.

use crate::limits::refusal;
use crate::outcome::{Outcome, Verdict, figures};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use warplab::internal::{Address, Call, Observed, Program, SimSettings, TraceHook, TracedLaunch};
use warplab::{Buffer, Device, Kernel, Module};
use warplab_grid::{KernelNeeds, Launch, Shape, Waves};
use warplab_picture::{Capture, SourceFile};
use warplab_sim::trace::{Bits, Coverage, Trace, Window};
use warplab_sim::{Config, Options, Simulator};

/// Whether the 4-byte element at `index` is marked.
pub fn is_marked(bits: &Bits, index: usize) -> bool {
    bits.count(4 * index as u64..4 * index as u64 + 4) > 0
}

pub struct Simulation {
    pub device: Device,
    tracer: Arc<Tracer>,
}

impl Simulation {
    pub fn new() -> Self {
        let tracer = Arc::new(Tracer::default());
        let settings = SimSettings { tracer: Some(tracer.clone()), ..SimSettings::default() };
        Self { device: Device::open_simulator(settings), tracer }
    }

    pub fn load(&self, program: Program) -> Result<Module, String> {
        self.device.load_program(program).map_err(refusal)
    }

    pub fn input(
        &self,
        name: &str,
        shape: Shape,
        value: impl Fn(u64) -> f32,
    ) -> Result<Buffer<f32>, String> {
        let values: Vec<f32> = (0..shape.count()).map(value).collect();
        Ok(self.device.upload(name, &values).map_err(refusal)?.shaped(shape))
    }

    /// It starts as NaN, so that an element which no thread writes cannot pass for a result.
    pub fn output(&self, name: &str, shape: Shape) -> Result<Buffer<f32>, String> {
        self.input(name, shape, |_| f32::NAN)
    }

    /// `call` is the first of this simulation, and is of `kernel`.
    pub fn run(&self, kernel: &Kernel, call: &Call) -> Result<Ran, String> {
        let observed = call.run().map_err(refusal)?;
        let mut traced = self.tracer.state();
        let (launch, blocks_per_sm) = traced.launch.expect("the simulator calls its hook");
        let (Config { arch, sms, .. }, sources) = (Config::default(), observed.sources.clone());
        let open_source = move |name: &str| {
            let file = sources.as_ref()?.open(name)?;
            Some(SourceFile { path: file.path, text: file.text.into() })
        };
        let capture = Capture {
            title: kernel.name().into(),
            arch,
            launch,
            waves: Waves::new(launch.grid.count(), sms, blocks_per_sm.max(1)),
            trace: std::mem::take(&mut traced.trace),
            findings: observed.findings.clone(),
            counters: observed.counters.clone(),
            open_source: Box::new(open_source),
            shapes: traced.shapes.clone(),
            focus: None,
            compared: Vec::new(),
            checked: true,
            halted: observed.halted,
        };
        Ok(Ran { observed, capture, needs: kernel.needs() })
    }
}

pub struct Ran {
    pub observed: Observed,
    pub capture: Capture,
    needs: KernelNeeds,
}

impl Ran {
    pub fn coverage(&self, argument: &Buffer<f32>) -> &Coverage {
        let mut all = self.capture.trace.coverage.iter();
        all.find(|it| it.region.base == argument.address()).expect("a trace covers every argument")
    }

    pub fn outcome(mut self, verdicts: Vec<Verdict>) -> Outcome {
        let counters = self.observed.counters.unwrap_or_default().total;
        let figures = figures(self.capture.launch, self.needs, &counters);
        Outcome { verdicts, figures, map: None, picture: warplab_picture::view(&mut self.capture) }
    }
}

#[derive(Default)]
struct Tracer(Mutex<Traced>);

#[derive(Default)]
struct Traced {
    shapes: HashMap<Address, Shape>,
    /// With the blocks that an SM holds.
    launch: Option<(Launch, u32)>,
    trace: Trace,
}

impl Tracer {
    fn state(&self) -> MutexGuard<'_, Traced> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl TraceHook for Tracer {
    fn describe(&self, buffer: Address, shape: Shape) {
        self.state().shapes.insert(buffer, shape);
    }

    fn launch(
        &self,
        simulator: &mut Simulator,
        TracedLaunch { kernel, launch, params, blocks_per_sm, .. }: TracedLaunch,
        options: Options,
    ) -> warplab::Result<warplab_sim::Outcome> {
        let mut state = self.state();
        if state.launch.is_some() {
            let outcome = simulator.launch(kernel, launch, params, options);
            return outcome.map_err(warplab::Error::from_simulator);
        }
        let traced = simulator.trace(kernel, Window::usual(launch), params, options);
        let (outcome, trace) = traced.map_err(warplab::Error::from_simulator)?;
        (state.launch, state.trace) = (Some((launch, blocks_per_sm)), trace);
        Ok(outcome)
    }
}
