//! Contexts: who owns each object, which one a thread uses, and whether a kernel has broken it.

use super::stream::ContextStreams;
use super::table::new_handle;
use super::{Session, check_flags};
use crate::protocol::{Answer, Handle, Refusal, Setting, code};
use std::collections::{HashMap, HashSet};

/// It keeps its handle when it is released and retained again.
const PRIMARY: Handle = 0x100;
const KNOWN_FLAGS: u32 = 0xff;
pub(super) const STACK_LIMIT: u32 = 0;
pub(super) const HEAP_LIMIT: u32 = 2;
/// By `CUlimit`: the stack, the printf buffer, the heap, and four that nothing here uses.
const DEFAULT_LIMITS: [u64; 7] = [1 << 10, 1 << 20, 8 << 20, 2, 2048, 64, 0];

#[derive(Default)]
pub struct Contexts {
    live: HashMap<Handle, Context>,
    destroyed: HashSet<Handle>,
    /// By thread. The last is current.
    stacks: HashMap<u64, Vec<Handle>>,
    primary_users: u64,
    primary_flags: u32,
    /// After a fault a GPU gives the process no further context.
    fault: Option<(u32, String)>,
    /// No call has failed since a context broke.
    pub is_fault_untold: bool,
}

#[derive(Default)]
struct Context {
    settings: HashMap<Setting, u64>,
    streams: ContextStreams,
    /// As on a GPU, every later call in the context fails with this code and this reason.
    fault: Option<(u32, String)>,
}

impl Context {
    fn new(flags: u32) -> Self {
        Self { settings: [(Setting::Flags {}, flags.into())].into(), ..Self::default() }
    }
}

impl Session {
    pub(super) fn top_context(&self) -> Option<Handle> {
        self.contexts.stacks.get(&self.thread)?.last().copied()
    }

    /// The thread's context, if work can be given to it.
    pub(super) fn working_context(&self) -> Answer<Handle> {
        let context = self.top_context().ok_or_else(no_context)?;
        self.check_context(context).map(|()| context)
    }

    pub(super) fn check_context(&self, context: Handle) -> Answer<()> {
        let fault = &self.context(context)?.fault;
        fault.as_ref().map_or(Ok(()), |(code, why)| Err(Refusal::new(*code, why)))
    }

    pub(super) fn break_context(&mut self, context: Handle, code: u32, why: String) {
        // The step limit is the simulator's own, so a later test may still start afresh.
        if code != code::LAUNCH_TIMEOUT {
            self.contexts.fault.get_or_insert((code, why.clone()));
        }
        self.contexts.is_fault_untold = true;
        self.contexts.live.entry(context).and_modify(|context| context.fault = Some((code, why)));
    }

    /// `context`, or with 0 the thread's, whether or not it has faulted.
    pub(super) fn existing_context(&self, context: Handle) -> Answer<Handle> {
        let context = Some(context).filter(|&given| given != 0).or(self.top_context());
        let context = context.ok_or_else(no_context)?;
        self.context(context).and(Ok(context))
    }

    pub(super) fn streams_of(&mut self, context: Handle) -> &mut ContextStreams {
        &mut self.contexts.live.get_mut(&context).expect("a live context").streams
    }

    fn check_process(&self) -> Answer<()> {
        self.contexts.fault.as_ref().map_or(Ok(()), |(code, why)| Err(Refusal::new(*code, why)))
    }

    pub(super) fn retain_primary(&mut self) -> Answer<Handle> {
        self.check_process()?;
        let contexts = &mut self.contexts;
        contexts.live.entry(PRIMARY).or_insert_with(|| Context::new(contexts.primary_flags));
        contexts.primary_users += 1;
        self.shared.ledger().unreleased.contexts += 1;
        Ok(PRIMARY)
    }

    pub(super) fn release_primary(&mut self) -> Answer<()> {
        if self.contexts.primary_users == 1 {
            self.reset_primary()?;
        }
        let unused = Refusal::new(code::INVALID_CONTEXT, "the primary context is not retained");
        self.contexts.primary_users = self.contexts.primary_users.checked_sub(1).ok_or(unused)?;
        self.released(|objects| &mut objects.contexts);
        Ok(())
    }

    pub(super) fn reset_primary(&mut self) -> Answer<()> {
        self.tear_down(PRIMARY)
    }

    /// Its flags, and whether it is active.
    pub(super) fn primary_state(&self) -> [u64; 2] {
        [self.contexts.primary_flags.into(), self.contexts.live.contains_key(&PRIMARY).into()]
    }

    pub(super) fn set_primary_flags(&mut self, flags: u32) -> Answer<()> {
        check_context_flags(flags)?;
        self.contexts.primary_flags = flags;
        if let Some(primary) = self.contexts.live.get_mut(&PRIMARY) {
            primary.settings.insert(Setting::Flags {}, flags.into());
        }
        Ok(())
    }

    pub(super) fn create_context(&mut self, flags: u32) -> Answer<Handle> {
        check_context_flags(flags)?;
        self.check_process()?;
        let context = new_handle();
        self.contexts.live.insert(context, Context::new(flags));
        self.shared.ledger().unreleased.contexts += 1;
        self.stack().push(context);
        Ok(context)
    }

    pub(super) fn destroy_context(&mut self, context: Handle) -> Answer<()> {
        self.given_context(context)?;
        if context == PRIMARY {
            return Err(Refusal::new(
                code::INVALID_CONTEXT,
                "a primary context is released, not destroyed",
            ));
        }
        self.tear_down(context)?;
        self.released(|objects| &mut objects.contexts);
        self.stack().pop_if(|top| *top == context);
        Ok(())
    }

    pub(super) fn push_context(&mut self, context: Handle) -> Answer<()> {
        self.given_context(context).map(|()| self.stack().push(context))
    }

    pub(super) fn pop_context(&mut self) -> Answer<Handle> {
        self.stack().pop().ok_or_else(no_context)
    }

    /// Replaces the top of the stack, or with 0 pops it.
    pub(super) fn set_context(&mut self, context: Handle) -> Answer<()> {
        if context != 0 && context != PRIMARY {
            self.given_context(context)?;
        }
        self.stack().pop();
        self.stack().extend((context != 0).then_some(context));
        Ok(())
    }

    pub(super) fn setting(&self, setting: Setting) -> Answer<u64> {
        self.setting_of(self.working_context()?, setting)
    }

    pub(super) fn limit(&self, context: Handle, limit: u32) -> Answer<u64> {
        self.setting_of(context, Setting::Limit { limit })
    }

    fn setting_of(&self, context: Handle, setting: Setting) -> Answer<u64> {
        Ok(self.context(context)?.settings.get(&setting).copied().unwrap_or(default_of(setting)?))
    }

    pub(super) fn set(&mut self, setting: Setting, value: u64) -> Answer<()> {
        let context = self.working_context()?;
        default_of(setting)?;
        let most = match setting {
            Setting::Flags {} => KNOWN_FLAGS.into(),
            Setting::Cache {} => 3,
            Setting::SharedBanks {} => 2,
            Setting::Limit { .. } => u64::MAX,
        };
        if value > most {
            return Err(Refusal::invalid(format!("{value} is not a value of this setting")));
        }
        self.contexts.live.entry(context).and_modify(|context| {
            context.settings.insert(setting, value);
        });
        Ok(())
    }

    fn context(&self, context: Handle) -> Answer<&Context> {
        self.contexts.live.get(&context).ok_or_else(|| {
            if self.contexts.destroyed.contains(&context) {
                let why =
                    "the context was destroyed, with all that was in it. Keep it alive for longer";
                Refusal::new(code::CONTEXT_IS_DESTROYED, why)
            } else {
                Refusal::new(code::INVALID_CONTEXT, "that is not a context")
            }
        })
    }

    /// Checks a context that is an argument, and not merely the current one.
    fn given_context(&self, context: Handle) -> Answer<()> {
        if context == 0 {
            return Err(Refusal::invalid("the context is null"));
        }
        self.context(context)
            .map(drop)
            .map_err(|refusal| Refusal { code: code::INVALID_CONTEXT, ..refusal })
    }

    fn stack(&mut self) -> &mut Vec<Handle> {
        self.contexts.stacks.entry(self.thread).or_default()
    }

    fn tear_down(&mut self, context: Handle) -> Answer<()> {
        if let Some(live) = self.contexts.live.get(&context) {
            self.wait_for(&live.streams.all.clone())?;
        }
        self.contexts.live.remove(&context);
        self.contexts.destroyed.insert(context);
        self.streams.remove_all_of(context);
        self.events.remove_all_of(context);
        self.arrays.remove_all_of(context);
        self.captures.forget_those_of(context);
        for (module, loaded) in self.modules.remove_all_of(context) {
            self.discard_module(module, loaded);
        }
        self.discard_host_memory_of(context);
        self.discard_allocations_of(context);
        Ok(())
    }
}

fn check_context_flags(flags: u32) -> Answer<()> {
    const WAYS_TO_WAIT: u32 = 0b111;
    if (flags & WAYS_TO_WAIT).count_ones() > 1 {
        return Err(Refusal::invalid("the flags name more than one way to wait"));
    }
    check_flags(flags, KNOWN_FLAGS)
}

fn no_context() -> Refusal {
    Refusal::new(code::INVALID_CONTEXT, "no context is current on this thread")
}

fn default_of(setting: Setting) -> Answer<u64> {
    match setting {
        Setting::Limit { limit } => DEFAULT_LIMITS.get(limit as usize).copied().ok_or_else(|| {
            Refusal::new(code::UNSUPPORTED_LIMIT, format!("the simulator has no limit {limit}"))
        }),
        Setting::SharedBanks {} => Ok(1), // Four bytes wide.
        Setting::Flags {} | Setting::Cache {} => Ok(0),
    }
}
