//! One thread of a paused block: its calls, and the variables that each has in scope.

use crate::dwarf::Variable;
use crate::program::{Line, Program, Scope, function_name};
use crate::timeline::Moment;
use crate::{Answer, flow, lanes};
use std::collections::HashSet;
use warplab_grid::{Dim3, WARP_SIZE};
use warplab_sim::alu::lanes::{Mask, lanes_of};
use warplab_sim::finding::who;
use warplab_sim::observe::{Group, Origin, Wait};

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub program: &'a Program,
    pub moment: Moment<'a>,
    /// Its place in the block's index order.
    pub thread: u32,
    /// Counted from the innermost.
    pub frame: usize,
}

/// A call of one of the user's functions.
#[derive(Clone, Copy)]
pub struct Frame {
    /// Calls of libraries count too.
    pub depth: usize,
    pub at: Origin,
    pub line: Line,
}

impl<'a> View<'a> {
    pub fn warp(&self) -> u32 {
        self.thread / WARP_SIZE
    }

    pub fn lane(&self) -> u32 {
        self.thread % WARP_SIZE
    }

    pub fn shape(&self) -> Dim3 {
        self.moment.paused.info().launch.block
    }

    pub fn warps(&self) -> u32 {
        self.moment.paused.info().launch.warps_per_block()
    }

    /// `thread 5 of block 2`
    pub fn who(&self) -> String {
        who(lanes::position(self.thread, self.shape()), self.moment.block)
    }

    pub fn of_lane(&self, lane: u32) -> Self {
        Self { thread: self.warp() * WARP_SIZE + lane, ..*self }
    }

    /// The first lane of a warp's first group.
    pub fn of_warp(&self, warp: u32) -> Self {
        let groups = self.moment.paused.groups(warp);
        let lane = groups.first().map_or(0, |group| group.lanes.trailing_zeros());
        Self { thread: warp * WARP_SIZE + lane, frame: 0, ..*self }
    }

    /// `None` once the thread has exited.
    pub fn group(&self) -> Option<Group> {
        let mut groups = self.moment.paused.groups(self.warp()).into_iter();
        groups.find(|group| group.lanes >> self.lane() & 1 != 0)
    }

    /// The lanes that are where this one is.
    pub fn active(&self) -> Mask {
        self.group().map_or(0, |group| group.lanes)
    }

    pub fn active_lanes(&self) -> impl Iterator<Item = Self> {
        lanes_of(self.active()).map(|lane| self.of_lane(lane as u32))
    }

    /// Innermost first.
    pub fn frames(&self) -> Vec<Frame> {
        let sites = self.group().map(|group| group.sites).unwrap_or_default();
        let frame = |(depth, &site): (usize, &u32)| {
            let at = self.moment.paused.info().sites[site as usize];
            Some(Frame { depth, at, line: self.program.line(at)? })
        };
        sites.iter().enumerate().rev().filter_map(frame).collect()
    }

    pub fn chosen_frame(&self) -> Answer<Frame> {
        self.frames().get(self.frame).copied().ok_or_else(|| format!("{} has exited", self.who()))
    }

    pub fn function(&self, frame: Frame) -> String {
        function_name(&self.program.module.functions[frame.at.function].name)
    }

    /// Where the thread is, and what it waits for.
    pub fn whereabouts(&self) -> String {
        let (Some(group), Ok(frame)) = (self.group(), self.chosen_frame()) else {
            return "exited".into();
        };
        let state = match group.waits {
            Some(Wait::Barrier(0)) => "waiting at the barrier on".into(),
            Some(Wait::Barrier(id)) => format!("waiting at barrier {id} on"),
            Some(Wait::Warp) => "waiting for other lanes on".into(),
            None if group.sites == [0] && self.warp() != self.moment.paused.at().warp => {
                return "not started".into();
            }
            None => "at".into(),
        };
        format!("{state} {}", self.program.place(frame.line))
    }

    /// The variables in scope, less those that are shadowed; each with whether it has a value.
    pub fn variables(&self, frame: Frame) -> Vec<(&'a Variable, bool)> {
        let mut visible: Vec<(&Variable, bool)> = Vec::new();
        for inner in self.in_scope(frame) {
            visible.retain(|(outer, _)| outer.name != inner.0.name);
            visible.push(inner);
        }
        visible
    }

    /// Shadowed or not.
    pub fn arguments(&self, frame: Frame) -> Vec<(&'a Variable, bool)> {
        self.in_scope(frame).filter(|it| it.0.is_parameter).collect()
    }

    fn in_scope(&self, frame: Frame) -> impl Iterator<Item = (&'a Variable, bool)> {
        let (program, at) = (self.program, frame.at);
        let scope = program.scopes[at.function][at.instruction].get_or_init(|| self.scope(frame));
        scope.iter().map(|&(index, is_assigned)| (&program.info.variables[index], is_assigned))
    }

    fn scope(&self, frame: Frame) -> Scope {
        let (program, instruction) = (self.program, self.program.instruction(frame.at));
        let Some(source) = instruction.source else { return Vec::new() };
        let (mut found, mut loops) = (Vec::new(), HashSet::new());
        let all = program.info.variables.iter().enumerate();
        for (index, variable) in all.filter(|it| it.1.code.contains(&instruction.line)) {
            // rustc declares an `iter` for each `for`, ahead of the user's names on that line.
            let text = || program.text((frame.line.0, variable.declared_on));
            if variable.name == "iter"
                && !variable.is_parameter
                && text().is_some_and(starts_for_loop)
                && loops.insert(variable.declared_on)
            {
                continue;
            }
            let is_assigned = variable.slot.as_ref().is_none_or(|slot| {
                let size = if slot.further.is_empty() {
                    program.info.types.get(variable.ty).size
                } else {
                    1
                };
                let locals = slot.offset..slot.offset.saturating_add(size);
                flow::is_assigned(program.body(frame.at.function), locals, frame.at.instruction)
            });
            let has_begun = source.line > variable.declared_on
                || source.line == variable.declared_on && is_assigned;
            let has_ended = (source.line, source.column) > variable.scope_end;
            if variable.is_parameter || has_begun && !has_ended {
                found.push((index, is_assigned));
            }
        }
        found
    }
}

fn starts_for_loop(line: &str) -> bool {
    let code = line.split("//").next().unwrap_or_default();
    code.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == "for")
}
