//! Launches, and what they do to their context.

use super::Session;
use super::context::{HEAP_LIMIT, STACK_LIMIT};
use super::footprint::{Footprint, Recorder};
use super::module::{EVERY_CONTEXT, Function};
use super::work::Issued;
use crate::Launched;
use crate::protocol::{Answer, Handle, Refusal, Shape, code};
use std::sync::Arc;
use warplab_grid::{Dim3, Launch, grouped};
use warplab_sim::finding::{Fault, Finding, Race, Stop, Target, Touch};
use warplab_sim::{Error, Options, Outcome};

/// A launch that the device accepts, with a copy of its arguments.
pub struct Prepared {
    pub function: Function,
    pub launch: Launch,
    pub parameters: Vec<u8>,
    cooperative: bool,
}

impl Session {
    pub(super) fn prepare_launch(
        &self,
        context: Handle,
        handle: Handle,
        shape: Shape,
        parameters: Vec<u8>,
    ) -> Answer<Prepared> {
        if ![context, EVERY_CONTEXT].contains(&self.modules.owner(self.functions.owner(handle)?)?) {
            return Err(Refusal::new(
                code::INVALID_HANDLE,
                "the function belongs to another context",
            ));
        }
        let [grid, block] = [shape.grid, shape.block].map(|[x, y, z]| Dim3::new(x, y, z));
        let launch = Launch { grid, block, shared_bytes: shape.shared };
        let (function, config) = (self.functions.get(handle)?.clone(), self.simulator.config());
        config.arch.limits().check(launch, &function.needs()).map_err(Error::from)?;
        check_opt_in(&function, shape.shared)?;
        function.kernel.check(block, &parameters)?;
        if shape.cooperative {
            let per_sm = self.resident_blocks(handle, block.count() as i32, shape.shared.into())?;
            launch.check_resident(per_sm as u32, config.sms).map_err(Error::from)?;
        }
        Ok(Prepared { function, launch, parameters, cooperative: shape.cooperative })
    }

    pub(super) fn note_refused_launch(&self, function: Handle) {
        if let Ok(function) = self.functions.get(function) {
            self.shared
                .ledger()
                .refused_kernels
                .insert(function.kernel.function().name.to_string());
        }
    }

    /// As on a GPU, a fault is reported by the calls that follow.
    pub(super) fn run_launch(
        &mut self,
        prepared: &Prepared,
        issued: &Issued,
    ) -> Answer<(Arc<Launched>, Footprint)> {
        self.mirror_host_memory(&prepared.parameters)?;
        let launched = Arc::new(self.describe(prepared));
        let (mut outcome, footprint) = self.simulate(prepared, issued.context)?;
        self.collect_host_writes(&footprint, issued)?;
        self.client.print(&outcome.output)?;

        for touch in outcome.findings.iter_mut().flat_map(touches) {
            if let Target::Buffer { buffer, .. } = &mut touch.target
                && let Some(name) = launched.name_for(&buffer.name)
            {
                buffer.name = name.into();
            }
        }
        if let Some(code) = fault_code(&outcome) {
            let why = format!("`{}` faulted, which ends all work in its context", launched.kernel);
            self.break_context(issued.context, code, why);
        }
        let mut ledger = self.shared.ledger();
        ledger.launched(&launched, outcome.findings);
        ledger.output_truncated |= outcome.output_truncated;
        Ok((launched, footprint))
    }

    fn simulate(&mut self, prepared: &Prepared, context: Handle) -> Answer<(Outcome, Footprint)> {
        let (stack, heap) = (self.limit(context, STACK_LIMIT)?, self.limit(context, HEAP_LIMIT)?);
        self.simulator.set_limits(stack, heap);
        let Prepared { function, launch, parameters, cooperative } = prepared;
        let (shared, name) = (&self.shared, Arc::<str>::from(&*function.kernel.function().name));
        let show = |done, blocks| {
            let mut progress = shared.progress();
            (progress.kernel, progress.blocks_done, progress.blocks) = (name.clone(), done, blocks);
        };
        let mut recorder = Recorder::default();
        let is_recorded = shared.settings.checks || self.host_memory.is_reachable();
        let options = Options {
            checks: shared.settings.checks,
            max_steps: shared.settings.max_steps,
            max_work: None,
            registers: Some(function.registers()),
            cooperative: *cooperative,
            progress: Some(&show),
            watcher: if is_recorded { Some(&mut recorder) } else { None },
        };
        show(0, launch.grid.count());
        shared.progress().launches += 1;
        shared.progress().running += 1;
        let outcome = self.simulator.launch(&function.kernel, *launch, parameters, options);
        shared.progress().running -= 1;
        Ok((outcome?, recorder.into_footprint()))
    }
}

fn check_opt_in(function: &Function, shared: u32) -> Answer<()> {
    if shared <= function.most_dynamic_shared {
        return Ok(());
    }
    Err(Refusal::invalid(format!(
        "{} bytes of dynamic shared memory pass the function's limit of {}. Raise it with \
         CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES",
        grouped(shared),
        grouped(function.most_dynamic_shared),
    )))
}

/// What a GPU would have told the program. It says nothing of races, or of a near miss.
fn fault_code(outcome: &Outcome) -> Option<u32> {
    let of_finding = |finding: &Finding| match &finding.fault {
        Fault::Trap(Stop::Assertion { .. }) => Some(code::ASSERT),
        Fault::Trap(Stop::GpuStackOverflow { .. }) => Some(code::ILLEGAL_ADDRESS),
        Fault::Trap(_) => Some(code::LAUNCH_FAILED),
        Fault::Misaligned(_) => Some(code::MISALIGNED_ADDRESS),
        Fault::OutOfBounds { touch, .. } if !matches!(touch.target, Target::Buffer { .. }) => {
            Some(code::ILLEGAL_ADDRESS)
        }
        _ => None,
    };
    outcome.findings.iter().find_map(of_finding).or(outcome.halted.then_some(code::LAUNCH_TIMEOUT))
}

fn touches(finding: &mut Finding) -> Vec<&mut Touch> {
    match &mut finding.fault {
        Fault::OutOfBounds { touch, also } => std::iter::once(touch).chain(also).collect(),
        Fault::ReadOnly(touch)
        | Fault::Misaligned(touch)
        | Fault::UninitializedRead { touch, .. }
        | Fault::CopyInFlight { touch, .. }
        | Fault::DataRace(Race { touch, .. }) => vec![touch],
        _ => Vec::new(),
    }
}
