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

fn several(values: impl AsRef<[u64]>) -> Reply {
    Reply::of(values.as_ref())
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

            RetainPrimary { device } => {
                exists(device).and_then(|()| self.retain_primary()).map(one)
            }
            ReleasePrimary { device } => {
                exists(device).and_then(|()| self.release_primary()).map(done)
            }
            ResetPrimary { device } => exists(device).and_then(|()| self.reset_primary()).map(done),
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
            ContextExists { context } => self.existing_context(context).map(one),
            SynchronizeContext { context } => self.synchronize_context(context).map(done),
            Setting { setting } => self.setting(setting).map(one),
            Set { setting, value } => self.set(setting, value).map(done),

            LoadModule { image, path, library } => {
                self.load_module(&image.0, &path, library).map(one)
            }
            CheckModule { image, path } => self.check_module(&image.0, &path).map(done),
            UnloadModule { module } => self.unload_module(module).map(done),
            Function { module, name } => self.function(module, &name).map(one),
            Global { module, name } => self.global(module, &name).map(several),
            FunctionAttribute { function, attribute } => {
                self.function_attribute(function, attribute).map(one)
            }
            SetFunctionAttribute { function, attribute, value } => {
                self.set_function_attribute(function, attribute, value).map(done)
            }
            Parameters { function } => self.parameters(function).map(several),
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
            Allocate { bytes } => self.allocate(bytes).map(one),
            Free { address } => self.free(address).map(done),
            AllocateInOrder { bytes, pool, stream } => {
                self.allocate_in_order(bytes, pool, stream).map(one)
            }
            FreeInOrder { address, stream } => self.free_in_order(address, stream).map(done),
            AddressRange { address } => self.address_range(address).map(several),
            Pointer { address } => Ok(several(self.pointer(address))),
            AddHostMemory { address, bytes, kind, flags } => {
                self.add_host_memory(address, bytes, kind, flags).map(done)
            }
            RemoveHostMemory { address, kind } => self.remove_host_memory(address, kind).map(done),
            CheckManaged { address, bytes } => self.check_managed(address, bytes).map(done),

            CreatePool { most_bytes } => Ok(one(self.pools.create(most_bytes))),
            DestroyPool { pool } => self.pools.destroy(pool).map(done),
            CurrentPool { device } => exists(device).map(|()| one(self.pools.current())),
            SetCurrentPool { device, pool } => {
                exists(device).and_then(|()| self.pools.choose(pool)).map(done)
            }
            PoolAttribute { pool, attribute } => self.pools.attribute(pool, attribute).map(one),
            SetPoolAttribute { pool, attribute, value } => {
                self.pools.set_attribute(pool, attribute, value).map(done)
            }

            CreateArray { descriptor } => self.create_array(descriptor).map(one),
            DestroyArray { array } => self.destroy_array(array).map(done),
            Array { array } => self.array_facts(array).map(several),

            Issue { task, stream, wait } => self.issue_task(task, stream, wait).map(done),
            HostFunctionReturned { lane } => {
                self.host_function_returned(lane);
                Ok(Reply::default())
            }

            CreateStream { flags, priority } => self.create_stream(flags, priority).map(one),
            DestroyStream { stream } => self.destroy_stream(stream).map(done),
            Stream { stream } => self.stream_facts(stream).map(several),
            SynchronizeStream { stream, wait } => self.synchronize_stream(stream, wait).map(done),
            CreateEvent { flags } => self.create_event(flags).map(one),
            DestroyEvent { event } => self.destroy_event(event).map(done),
            SynchronizeEvent { event, wait } => self.synchronize_event(event, wait).map(done),
            RecordEvent { event, stream } => self.record_event(event, stream).map(done),
            WaitForEvent { event, stream } => self.wait_for_event(event, stream).map(done),
            ElapsedTime { start, end } => {
                self.elapsed_milliseconds(start, end).map(|time| one(time as u64))
            }

            BeginCapture { stream, mode } => self.begin_capture(stream, mode).map(done),
            EndCapture { stream } => self.end_capture(stream).map(one),
            CaptureStatus { stream } => self.capture_status(stream).map(several),
            ExchangeCaptureMode { mode } => self.exchange_capture_mode(mode).map(one),

            CreateGraph { flags } => check_flags(flags, 0).map(|()| one(self.create_graph())),
            CloneGraph { graph } => self.clone_graph(graph).map(one),
            DestroyGraph { graph } => self.destroy_graph(graph).map(done),
            AddNode { graph, after, task } => self.add_node(graph, after, task).map(one),
            SetNode { executable, node, task } => self.set_node(executable, node, task).map(done),
            NodeType { node } => self.node_type(node).map(one),
            Nodes { graph, roots_only } => Ok(several(self.graphs.get(graph)?.nodes(roots_only))),
            Edges { graph } => Ok(several(self.graphs.get(graph)?.edges())),
            SetEdges { graph, edges, present } => {
                self.graphs.get_mut(graph)?.set_edges(&edges, present).map(done)
            }
            Instantiate { graph, flags } => self.instantiate(graph, flags).map(one),
            UpdateExecutable { executable, graph } => {
                self.update_executable(executable, graph).map(one)
            }
            ExecutableFlags { executable } => Ok(one(self.executables.get(executable)?.flags)),
            DestroyExecutable { executable } => self.destroy_executable(executable).map(done),
            LaunchGraph { executable, stream } => self.launch_graph(executable, stream).map(done),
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
