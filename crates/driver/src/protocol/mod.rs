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

/// A context, module, function, stream or event. C takes it for a pointer.
pub type Handle = u64;
pub type Address = u64;
pub type Answer<T = Reply> = Result<T, Refusal>;

record! {
    /// One request, made on behalf of the entry point `function`.
    Call { function: String, thread: u64, request: Request }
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
        Setting { setting: Setting },
        Set { setting: Setting, value: u64 },

        /// `path` is empty for an image that came from memory. A library belongs to no context.
        LoadModule { image: Bytes, path: String, library: bool },
        UnloadModule { module: Handle },
        Function { module: Handle, name: String },
        Global { module: Handle, name: String },
        FunctionAttribute { function: Handle, attribute: u32 },
        SetFunctionAttribute { function: Handle, attribute: u32, value: i32 },
        /// The offset and the size of each parameter.
        Parameters { function: Handle },
        Launch { function: Handle, shape: Shape, stream: Handle, parameters: Bytes },
        ResidentBlocks { function: Handle, threads: i32, shared: u64 },
        SharedBudget { function: Handle, blocks: i32, threads: i32 },
        /// The most threads in a block, and the SMs.
        BlockLimit { function: Handle },

        MemoryInfo {},
        Allocate { bytes: u64, stream: Handle },
        Free { address: Address, stream: Handle },
        AddressRange { address: Address },
        /// Its `CUmemorytype`, its context, and the start and size of its allocation; or else zeros.
        Pointer { address: u64 },
        /// `ours` if the library allocated it, and not the program.
        Pin { address: u64, bytes: u64, ours: bool },
        Unpin { address: u64, ours: bool },
        CheckRange { address: Address, bytes: u64, stream: Handle },
        Write { to: Address, bytes: Bytes },
        Read { from: Address, bytes: u64 },
        Copy { to: Address, from: Address, bytes: u64, stream: Handle },
        Fill { to: Address, pattern: Bytes, count: u64, stream: Handle },

        CreateStream { flags: u32, priority: i32 },
        DestroyStream { stream: Handle },
        /// Its flags, its priority and its context. Fails as waiting for it would.
        Stream { stream: Handle },
        CreateEvent { flags: u32 },
        DestroyEvent { event: Handle },
        /// Fails as waiting for it would.
        Event { event: Handle },
        RecordEvent { event: Handle, stream: Handle },
        WaitForEvent { event: Handle, stream: Handle },
        /// In whole milliseconds, with a sign.
        ElapsedTime { start: Handle, end: Handle },
    }
}

variants! {
    /// What a context remembers. None of it changes how a kernel runs.
    #[derive(Clone, Copy, Eq, Hash)]
    Setting { Flags {}, Cache {}, SharedBanks {}, Limit { limit: u32 }, }
}

record! {
    Shape { grid: [u32; 3], block: [u32; 3], shared: u32, cooperative: bool }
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
