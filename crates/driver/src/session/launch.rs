//! Launches, what they do to their context, and occupancy.

use super::Session;
use super::context::{HEAP_LIMIT, STACK_LIMIT};
use super::module::{EVERY_CONTEXT, Function};
use crate::protocol::{Answer, Handle, Refusal, Shape, code};
use warplab_grid::{Dim3, Launch, grouped, occupancy};
use warplab_sim::finding::{Fault, Finding, Race, Stop, Target, Touch};
use warplab_sim::{Error, Options, Outcome};

impl Session {
    /// Gives what the kernel printed. As on a GPU, a fault is reported by the calls that follow.
    pub(super) fn launch(
        &mut self,
        handle: Handle,
        shape: Shape,
        stream: Handle,
        parameters: &[u8],
    ) -> Answer<String> {
        let context = self.stream_context(stream)?;
        if ![context, EVERY_CONTEXT].contains(&self.modules.owner(self.functions.owner(handle)?)?) {
            return Err(Refusal::new(
                code::INVALID_HANDLE,
                "the function belongs to another context",
            ));
        }
        let [grid, block] = [shape.grid, shape.block].map(|[x, y, z]| Dim3::new(x, y, z));
        let (function, launch) =
            (self.functions.get(handle)?, Launch { grid, block, shared_bytes: shape.shared });
        self.simulator
            .config()
            .arch
            .limits()
            .check(launch, &function.needs())
            .map_err(Error::from)?;
        check_opt_in(function, shape.shared)?;
        self.check_reach(function, parameters)?;

        let (stack, heap) = (self.limit(context, STACK_LIMIT)?, self.limit(context, HEAP_LIMIT)?);
        self.simulator.set_limits(stack, heap);
        let settings = &self.shared.settings;
        let options = Options {
            checks: settings.checks,
            max_steps: settings.max_steps,
            cooperative: shape.cooperative,
            registers: Some(function.registers()),
            ..Options::default()
        };
        let mut outcome = self.simulator.launch(&function.kernel, launch, parameters, options)?;
        self.name_buffers(function, parameters, &mut outcome.findings);

        let (name, fault) = (function.kernel.function().name.clone(), fault_code(&outcome));
        let mut ledger = self.shared.ledger();
        ledger.launched(&name, &function.program, outcome.findings);
        ledger.output_truncated |= outcome.output_truncated;
        drop(ledger);
        if let Some(code) = fault {
            self.break_context(
                context,
                code,
                format!("`{name}` faulted, which ends all work in its context"),
            );
        }
        Ok(outcome.output)
    }

    /// A GPU can use page-locked host memory. Here that would pass for a fault of the kernel's.
    fn check_reach(&self, function: &Function, values: &[u8]) -> Answer<()> {
        match pointers(function, values).find(|&(_, at)| self.pinned_within(at, 1).is_some()) {
            None => Ok(()),
            Some((index, _)) => Err(Refusal::new(
                code::NOT_SUPPORTED,
                format!(
                    "`{}` points to host memory, which a simulated kernel cannot reach. Copy it to the device",
                    parameter_name(function, index)
                ),
            )),
        }
    }

    /// The driver only numbers allocations. The parameter that points into one is a better name.
    fn name_buffers(&self, function: &Function, values: &[u8], findings: &mut [Finding]) {
        let parameter_of = |buffer: &str| {
            pointers(function, values).find_map(|(index, address)| {
                let region = self.simulator.region(address)?;
                (*region.name == *buffer && self.allocations.contains_key(&region.base))
                    .then(|| parameter_name(function, index))
            })
        };
        for touch in findings.iter_mut().flat_map(touches) {
            if let Target::Buffer { buffer, .. } = &mut touch.target
                && let Some(name) = parameter_of(&buffer.name)
            {
                buffer.name = name;
            }
        }
    }

    pub(super) fn resident_blocks(
        &self,
        function: Handle,
        threads: i32,
        shared: u64,
    ) -> Answer<u64> {
        let (largest, function) = (self.largest_block(function)?, self.functions.get(function)?);
        let threads = positive(threads)?;
        if threads > largest || shared > function.most_dynamic_shared.into() {
            return Ok(0);
        }
        let (arch, shared) =
            (self.simulator.config().arch, shared as u32 + function.needs().static_shared);
        Ok(occupancy(arch, threads, function.registers(), shared).blocks_per_sm.into())
    }

    /// The most dynamic shared memory with which `blocks` are still resident.
    pub(super) fn shared_room(&self, function: Handle, blocks: i32, threads: i32) -> Answer<u64> {
        let blocks = u64::from(positive(blocks)?);
        if self.resident_blocks(function, threads, 0)? < blocks {
            return Err(Refusal::invalid(format!(
                "an SM cannot hold {blocks} blocks of {threads} threads"
            )));
        }
        let (mut fits, mut too_much) = (0, u64::from(u32::MAX));
        while too_much - fits > 1 {
            let middle = fits.midpoint(too_much);
            if self.resident_blocks(function, threads, middle)? >= blocks {
                fits = middle;
            } else {
                too_much = middle;
            }
        }
        Ok(fits)
    }
}

/// The index and the first eight bytes of each parameter that is wide enough to be a pointer.
fn pointers(function: &Function, values: &[u8]) -> impl Iterator<Item = (usize, u64)> {
    function.kernel.function().params.iter().enumerate().filter_map(|(index, parameter)| {
        let value = values.get(parameter.offset as usize..)?.get(..parameter.size as usize)?;
        Some((index, u64::from_le_bytes(*value.first_chunk()?)))
    })
}

/// Compilers name a parameter after its kernel, whose mangled name may fill several lines.
fn parameter_name(function: &Function, index: usize) -> String {
    let in_ptx = &function.kernel.function().params[index].name;
    match function.facts.parameters.get(index) {
        Some(in_source) => in_source.clone(),
        None if in_ptx.ends_with(&format!("_param_{index}")) => format!("arg {index}"),
        None => in_ptx.clone(),
    }
}

fn positive(count: i32) -> Answer<u32> {
    let positive = u32::try_from(count).ok().filter(|&count| count > 0);
    positive.ok_or_else(|| Refusal::invalid(format!("{count} is not a count of threads or blocks")))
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
