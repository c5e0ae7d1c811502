//! The launch as the checks and counters see it: its instructions, their source lines and its threads.

mod clues;
mod guesses;
pub(crate) mod loads;

use crate::exec::position;
use crate::finding::{Party, Source};
use crate::observe::{At, LaunchInfo, Origin, Site};
use loads::Load;
use std::sync::OnceLock;
use warplab_grid::{Dim3, WARP_SIZE};
use warplab_ptx::{Async, Callee, Instruction, Op, Operand, Order, Special};

pub(crate) struct Code {
    pub info: LaunchInfo,
    /// For each site; worked out only if the checks are on.
    loads: OnceLock<Vec<Load>>,
    pub has_barrier: bool,
    pub has_async_copies: bool,
    /// Some write is atomic, volatile or ordered.
    pub has_flags: bool,
    pub syncs_grid: bool,
}

impl Code {
    pub fn new(info: &LaunchInfo) -> Self {
        let mut code = Self {
            info: info.clone(),
            loads: OnceLock::new(),
            has_barrier: false,
            has_async_copies: false,
            has_flags: false,
            syncs_grid: false,
        };
        for site in 0..code.sites() as Site {
            match code.instruction(site).op {
                Op::Barrier { .. } => code.has_barrier = true,
                Op::Async(Async::Copy { .. }) => code.has_async_copies = true,
                Op::Alu { ref src, .. }
                    if matches!(src[..], [Operand::Special(Special::GridWorkspace { .. })]) =>
                {
                    code.syncs_grid = true
                }
                Op::Atomic { .. } => code.has_flags = true,
                Op::Store { access, .. } => code.has_flags |= access.order != Order::Weak,
                _ => {}
            }
        }
        code
    }

    pub fn sites(&self) -> usize {
        self.info.sites.len()
    }

    pub fn kernel(&self) -> &str {
        &self.info.module.functions[self.info.sites[0].function].name
    }

    pub fn shared_bytes(&self) -> u64 {
        self.info.shared_bytes
    }

    pub fn warps(&self) -> usize {
        self.info.launch.block.count().div_ceil(WARP_SIZE.into()) as usize
    }

    /// The lanes of `warp` that hold a thread.
    pub fn lanes(&self, warp: u32) -> u32 {
        let threads = (self.info.launch.block.count() as u32 - warp * WARP_SIZE).min(WARP_SIZE);
        u32::MAX >> (WARP_SIZE - threads)
    }

    pub fn instruction(&self, site: Site) -> &Instruction {
        self.info.instruction(site)
    }

    #[inline]
    pub(crate) fn load(&self, site: Site) -> Load {
        let analyse = || {
            let entries = self.info.sites.iter().filter(|site| site.instruction == 0);
            let with_body = |entry: &Origin| {
                Some((entry.function, self.info.module.functions[entry.function].body.as_ref()?))
            };
            let functions: Vec<_> = entries.filter_map(with_body).collect();
            let guesses = guesses::find(&self.info.module, &functions);
            let bodies = functions.iter().zip(&guesses);
            bodies.flat_map(|((_, body), guesses)| loads::analyse(body, guesses)).collect()
        };
        self.loads.get_or_init(analyse)[site as usize]
    }

    /// The bytes of one element of an access of `width` bytes, which may be a vector.
    pub fn element_bytes(&self, site: Site, width: u32) -> u32 {
        match self.instruction(site).op {
            Op::Load { access, .. } | Op::Store { access, .. } => access.ty.bytes().min(width),
            _ => width,
        }
    }

    pub fn source(&self, site: Site) -> Source {
        Source::of(&self.info.module, self.instruction(site))
    }

    #[inline]
    pub fn user_site(&self, at: At) -> Site {
        self.info.user_site(at)
    }

    /// A thread at a site; `block` and `thread` count in index order.
    pub fn party(&self, block: u64, thread: u32, site: Site) -> Party {
        let (block, thread) = self.position(block, thread);
        Party { block, thread, source: self.source(site), site }
    }

    pub fn position(&self, block: u64, thread: u32) -> (Dim3, Dim3) {
        (position(block, self.info.launch.grid), position(thread.into(), self.info.launch.block))
    }

    /// For each site, whether it can run after the last of `path`, which the others called.
    pub fn reachable_after(&self, path: &[Site]) -> Vec<bool> {
        let mut reached = vec![false; self.sites()];
        let mut pending: Vec<Site> = path.iter().map(|site| site + 1).collect();
        while let Some(site) = pending.pop() {
            if !std::mem::replace(&mut reached[site as usize], true) {
                self.push_successors(site, &mut pending);
            }
        }
        reached
    }

    fn push_successors(&self, site: Site, successors: &mut Vec<Site>) {
        let (at, instruction) =
            (self.info.sites[site as usize].instruction, self.instruction(site));
        let entry = site - at as Site;
        successors.extend(instruction.successors(at).map(|next| entry + next as Site));
        if let Op::Call { callee: Callee::Direct(callee), .. } = instruction.op {
            let start = self.info.sites.iter().position(|site| site.function == callee as usize);
            successors.extend(start.map(|site| site as Site));
        }
    }
}
