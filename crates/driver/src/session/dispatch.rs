//! From each request to what answers it.

use super::{Session, attributes, check_flags};
use crate::DEVICE_NAME;
use crate::protocol::{Answer, Refusal, Reply, Request, code};

fn done((): ()) -> Reply {
    Reply::default()
}

fn one(value: u64) -> Reply {
    Reply::of(&[value])
}

impl Session {
    pub(super) fn dispatch(&mut self, request: Request) -> Answer {
        use Request::*;
        let config = self.simulator.config();
        match request {
            Init { flags, hidden } => self.initialize(flags, hidden).map(done),
            Refused { refusal } => Err(refusal),
            _ if !self.initialized => Err(Refusal::new(code::NOT_INITIALIZED, "call cuInit first")),

            DeviceCount {} => Ok(one(1)),
            Device { device } => exists(device).map(done),
            DeviceName { device } => exists(device).map(|()| Reply::holding(DEVICE_NAME)),
            DeviceMemory { device } => exists(device).and(Ok(one(config.memory))),
            DeviceCapability { device } => {
                let (major, minor) = config.arch.capability();
                exists(device).and(Ok(Reply::of(&[major.into(), minor.into()])))
            }
            DeviceAttribute { device, attribute } => {
                exists(device).and(attributes::of_device(config, attribute)).map(one)
            }

            RetainPrimary { device } => exists(device).map(|()| one(self.retain_primary())),
            ReleasePrimary { device } => {
                exists(device).and_then(|()| self.release_primary()).map(done)
            }
            ResetPrimary { device } => exists(device).map(|()| self.reset_primary()).map(done),
            PrimaryState { device } => exists(device).map(|()| Reply::of(&self.primary_state())),
            SetPrimaryFlags { device, flags } => {
                exists(device).and_then(|()| self.set_primary_flags(flags)).map(done)
            }
            CreateContext { device, flags } => {
                exists(device).and_then(|()| self.create_context(flags)).map(one)
            }
            DestroyContext { context } => self.destroy_context(context).map(done),
            PushContext { context } => self.push_context(context).map(done),
            PopContext {} => self.pop_context().map(one),
            SetContext { context } => self.set_context(context).map(done),
            CurrentContext {} => Ok(one(self.top_context().unwrap_or(0))),
            CheckContext { context: 0 } => self.working_context().map(one),
            CheckContext { context } => self.check_context(context).map(done),
            Setting { setting } => self.setting(setting).map(one),
            Set { setting, value } => self.set(setting, value).map(done),

            LoadModule { image, path, library } => {
                self.load_module(&image.0, &path, library).map(one)
            }
            UnloadModule { module } => self.unload_module(module).map(done),
            Function { module, name } => self.function(module, &name).map(one),
            Global { module, name } => self.global(module, &name).map(|found| Reply::of(&found)),
            FunctionAttribute { function, attribute } => {
                self.function_attribute(function, attribute).map(one)
            }
            SetFunctionAttribute { function, attribute, value } => {
                self.set_function_attribute(function, attribute, value).map(done)
            }
            Parameters { function } => self.parameters(function).map(|layout| Reply::of(&layout)),
            Launch { function, shape, stream, parameters } => {
                self.launch(function, shape, stream, &parameters.0).map(Reply::holding)
            }
            ResidentBlocks { function, threads, shared } => {
                self.resident_blocks(function, threads, shared).map(one)
            }
            SharedBudget { function, blocks, threads } => {
                self.shared_room(function, blocks, threads).map(one)
            }
            BlockLimit { function } => {
                Ok(Reply::of(&[self.largest_block(function)?.into(), config.sms.into()]))
            }

            MemoryInfo {} => self
                .working_context()
                .and(Ok(Reply::of(&[self.simulator.available(), config.memory]))),
            Allocate { bytes, stream } => self.allocate(bytes, stream).map(one),
            Free { address, stream } => self.free(address, stream).map(done),
            AddressRange { address } => self.address_range(address).map(|range| Reply::of(&range)),
            Pointer { address } => Ok(Reply::of(&self.pointer(address))),
            Pin { address, bytes, ours } => self.pin(address, bytes, ours).map(done),
            Unpin { address, ours } => self.unpin(address, ours).map(done),
            CheckRange { address, bytes, stream } => {
                self.check_range(address, bytes, stream).map(done)
            }
            Write { to, bytes } => Ok(self.simulator.write(to, &bytes.0).map(done)?),
            Read { from, bytes } => self.read(from, bytes).map(Reply::holding),
            Copy { to, from, bytes, stream } => self.copy(to, from, bytes, stream).map(done),
            Fill { to, pattern, count, stream } => {
                self.fill(to, &pattern.0, count, stream).map(done)
            }

            CreateStream { flags, priority } => self.create_stream(flags, priority).map(one),
            DestroyStream { stream } => self.destroy_stream(stream).map(done),
            Stream { stream } => self.stream_facts(stream).map(|facts| Reply::of(&facts)),
            CreateEvent { flags } => self.create_event(flags).map(one),
            DestroyEvent { event } => self.destroy_event(event).map(done),
            Event { event } => self.check_event(event).map(done),
            RecordEvent { event, stream } => self.record_event(event, stream).map(done),
            WaitForEvent { event, stream } => {
                self.stream_context(stream).and(self.check_event(event)).map(done)
            }
            ElapsedTime { start, end } => {
                self.elapsed_milliseconds(start, end).map(|time| one(time as u64))
            }
        }
    }

    fn initialize(&mut self, flags: u32, hidden: bool) -> Answer<()> {
        check_flags(flags, 0)?;
        if hidden && !self.initialized {
            return Err(Refusal::new(code::NO_DEVICE, "CUDA_VISIBLE_DEVICES hides every device"));
        }
        self.initialized = true;
        Ok(())
    }
}

fn exists(device: i32) -> Answer<()> {
    match device {
        0 => Ok(()),
        _ => Err(Refusal::new(code::INVALID_DEVICE, format!("the only device is 0, not {device}"))),
    }
}
