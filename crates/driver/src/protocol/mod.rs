//! What the library in the program and the server in `warplab exec` say to each other.
//!
//! Both sides compile these files, and the server unpacks the library, so their versions agree.
#![allow(dead_code, reason = "each side uses its own half")]

pub mod code;
mod wire;

pub use wire::{receive, send};

use wire::{record, variants};

/// Holds the path of the server's socket.
pub const SOCKET_VARIABLE: &str = "WARPLAB_DRIVER_SOCKET";

/// Of streams, from the most urgent.
pub const PRIORITIES: std::ops::RangeInclusive<i32> = -5..=0;

/// Two values of `CUmemorytype`.
pub const ON_HOST: u64 = 1;
pub const ON_DEVICE: u64 = 2;

/// The one memory pool that a program need not make.
pub const DEFAULT_POOL: Handle = 0x200;

/// A context, module, function, stream, event, graph or the like. C takes it for a pointer.
pub type Handle = u64;
pub type Address = u64;
pub type Answer<T = Reply> = Result<T, Refusal>;

record! {
    /// One request, made on behalf of the entry point `function`.
    Call { function: String, thread: u64, request: Request }
}

variants! {
    /// What the server sends while it answers a call. The last is `Done` or `Blocked`.
    Message {
        /// The library sends back these bytes of the program's memory.
        Load { address: u64, bytes: u64 },
        Store { address: u64, bytes: Bytes },
        /// Host memory that the library allocated is now free.
        Unmap { address: u64, bytes: u64 },
        Print { text: Bytes },
        /// The library calls it on a new thread, and then sends `HostFunctionReturned`.
        Start { function: HostFunction, status: u32, lane: Handle },
        /// The call has done nothing. It is to be made again once a host function has returned.
        Blocked {},
        Done { answer: Answer },
    }
}

record! {
    #[derive(Default)]
    Reply { values: Vec<u64>, bytes: Bytes }
}

record! {
    Refusal { code: u32, why: String }
}

/// Travels whole, not byte by byte.
#[derive(Debug, Default, PartialEq)]
pub struct Bytes(pub Vec<u8>);

variants! {
    Request {
        Init { flags: u32, hidden: bool },
        /// The library itself turned the call down, and wants that in the report.
        Refused { refusal: Refusal },

        DeviceCount {},
        Device { device: i32 },
        DeviceName { device: i32 },
        DeviceMemory { device: i32 },
        DeviceCapability { device: i32 },
        DeviceAttribute { device: i32, attribute: u32 },

        RetainPrimary { device: i32 },
        ReleasePrimary { device: i32 },
        ResetPrimary { device: i32 },
        PrimaryState { device: i32 },
        SetPrimaryFlags { device: i32, flags: u32 },
        CreateContext { device: i32, flags: u32 },
        DestroyContext { context: Handle },
        PushContext { context: Handle },
        PopContext {},
        SetContext { context: Handle },
        CurrentContext {},
        /// Fails if the context, or with 0 the current one, is gone or has faulted.
        CheckContext { context: Handle },
        /// Like `CheckContext`, but a fault is no failure.
        ContextExists { context: Handle },
        SynchronizeContext { context: Handle },
        Setting { setting: Setting },
        Set { setting: Setting, value: u64 },

        /// `path` is empty for an image that came from memory. A library belongs to no context.
        LoadModule { image: Bytes, path: String, library: bool },
        /// Only to hear of a mistake in it.
        CheckModule { image: Bytes, path: String },
        UnloadModule { module: Handle },
        Function { module: Handle, name: String },
        Global { module: Handle, name: String },
        FunctionAttribute { function: Handle, attribute: u32 },
        SetFunctionAttribute { function: Handle, attribute: u32, value: i32 },
        /// The offset and the size of each parameter.
        Parameters { function: Handle },
        ResidentBlocks { function: Handle, threads: i32, shared: u64 },
        SharedBudget { function: Handle, blocks: i32, threads: i32 },
        /// The most threads in a block, and the SMs.
        BlockLimit { function: Handle },

        MemoryInfo {},
        Allocate { bytes: u64 },
        Free { address: Address },
        /// With `pool` 0, from the device's current one.
        AllocateInOrder { bytes: u64, pool: Handle, stream: Handle },
        FreeInOrder { address: Address, stream: Handle },
        AddressRange { address: Address },
        /// Its `CUmemorytype`, its context, the start and size of its allocation, whether it is
        /// managed, its flags and its pool; or else zeros.
        Pointer { address: u64 },
        AddHostMemory { address: u64, bytes: u64, kind: HostKind, flags: u32 },
        RemoveHostMemory { address: u64, kind: HostKind },
        /// With `bytes` 0, the whole allocation.
        CheckManaged { address: u64, bytes: u64 },

        CreatePool { most_bytes: u64 },
        DestroyPool { pool: Handle },
        CurrentPool { device: i32 },
        SetCurrentPool { device: i32, pool: Handle },
        PoolAttribute { pool: Handle, attribute: u32 },
        SetPoolAttribute { pool: Handle, attribute: u32, value: u64 },

        CreateArray { descriptor: ArrayDescriptor },
        DestroyArray { array: Handle },
        /// Its address, the bytes of an element, and the fields of its descriptor.
        Array { array: Handle },

        /// With `wait`, the task is done when the call returns.
        Issue { task: Task, stream: Handle, wait: bool },
        HostFunctionReturned { lane: Handle },

        CreateStream { flags: u32, priority: i32 },
        DestroyStream { stream: Handle },
        /// Its flags, its priority, its context and its number.
        Stream { stream: Handle },
        /// Without `wait`, this is a query.
        SynchronizeStream { stream: Handle, wait: bool },
        CreateEvent { flags: u32 },
        DestroyEvent { event: Handle },
        SynchronizeEvent { event: Handle, wait: bool },
        RecordEvent { event: Handle, stream: Handle },
        WaitForEvent { event: Handle, stream: Handle },
        /// In whole milliseconds, with a sign.
        ElapsedTime { start: Handle, end: Handle },

        BeginCapture { stream: Handle, mode: u32 },
        EndCapture { stream: Handle },
        /// Its `CUstreamCaptureStatus`, its graph, and the nodes that the next one will follow.
        CaptureStatus { stream: Handle },
        ExchangeCaptureMode { mode: u32 },

        CreateGraph { flags: u32 },
        CloneGraph { graph: Handle },
        DestroyGraph { graph: Handle },
        AddNode { graph: Handle, after: Vec<Handle>, task: Task },
        /// With `executable` 0, in the node's own graph.
        SetNode { executable: Handle, node: Handle, task: Task },
        NodeType { node: Handle },
        Nodes { graph: Handle, roots_only: bool },
        /// Here and below, each edge is a node and then one that follows it.
        Edges { graph: Handle },
        SetEdges { graph: Handle, edges: Vec<Handle>, present: bool },
        Instantiate { graph: Handle, flags: u64 },
        /// Gives a `CUgraphExecUpdateResult`.
        UpdateExecutable { executable: Handle, graph: Handle },
        ExecutableFlags { executable: Handle },
        DestroyExecutable { executable: Handle },
        LaunchGraph { executable: Handle, stream: Handle },
    }
}

variants! {
    /// What a stream or a graph's node does.
    Task {
        Nothing {},
        Launch { function: Handle, shape: Shape, parameters: Bytes },
        /// The size is in bytes, rows and layers.
        Copy { to: Side, from: Side, size: [u64; 3] },
        Fill { to: Side, pattern: Bytes, count: u64, rows: u64 },
        Host { function: HostFunction },
    }
}

record! {
    /// One end of a copy. Unless the caller says that it is `on_device`, it may be any memory.
    #[derive(Clone, Copy)]
    Side { address: u64, row_pitch: u64, layer_pitch: u64, on_device: bool }
}

record! {
    /// A callback is also given its stream and a status.
    #[derive(Clone, Copy)]
    HostFunction { address: u64, data: u64, is_callback: bool, stream: Handle }
}

variants! {
    /// Host memory that the device can reach. The library allocated all but what is `Registered`.
    #[derive(Clone, Copy)]
    HostKind { Locked {}, Registered {}, Managed {}, }
}

record! {
    /// `CUDA_ARRAY3D_DESCRIPTOR`
    #[repr(C)]
    #[derive(Clone, Copy)]
    ArrayDescriptor { size: [u64; 3], format: u32, channels: u32, flags: u32 }
}

variants! {
    /// What a context remembers. Only the stack's and the heap's limits change how a kernel runs.
    #[derive(Clone, Copy, Eq, Hash)]
    Setting { Flags {}, Cache {}, SharedBanks {}, Limit { limit: u32 }, }
}

record! {
    Shape { grid: [u32; 3], block: [u32; 3], shared: u32, cooperative: bool }
}

impl Side {
    pub fn line(address: u64, on_device: bool) -> Self {
        Self { address, row_pitch: 0, layer_pitch: 0, on_device }
    }
}

impl Refusal {
    pub fn new(code: u32, why: impl Into<String>) -> Self {
        Self { code, why: why.into() }
    }

    pub fn invalid(why: impl Into<String>) -> Self {
        Self::new(code::INVALID_VALUE, why)
    }
}

impl Reply {
    pub fn of(values: &[u64]) -> Self {
        Self { values: values.into(), ..Self::default() }
    }

    pub fn holding(bytes: impl Into<Vec<u8>>) -> Self {
        Self { bytes: Bytes(bytes.into()), ..Self::default() }
    }
}
