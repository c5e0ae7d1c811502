//! The process's one connection to the server. Threads take turns on it, as they would on the
//! simulator behind it.

use crate::pointer::Host;
use crate::protocol::{
    Answer, Bytes, Call, Handle, HostFunction, Message, Refusal, Request, SOCKET_VARIABLE, code,
    receive, send,
};
use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::io::{self, BufReader, Write};
use std::mem::transmute;
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, Once, PoisonError};

/// As much as a thread of C's has.
const HOST_FUNCTION_STACK: usize = 8 << 20;

static CONNECTION: Mutex<Option<BufReader<UnixStream>>> = Mutex::new(None);
/// The process that connected, or 0.
static OWNER: AtomicU32 = AtomicU32::new(0);
static HOST_FUNCTION_RETURNED: Condvar = Condvar::new();
thread_local!(static IN_HOST_FUNCTION: Cell<bool> = const { Cell::new(false) });

pub fn ask(function: &str, request: Request) -> Answer {
    // Before the lock, which `fork` may have copied while another thread held it.
    if ![0, std::process::id()].contains(&OWNER.load(Relaxed)) {
        return Err(Refusal::new(code::NOT_INITIALIZED, "CUDA does not survive a fork"));
    }
    // It could wait for its own stream, and so for itself.
    let request = match IN_HOST_FUNCTION.get() {
        true => Request::Refused {
            refusal: Refusal::new(code::NOT_PERMITTED, "a host function must make no CUDA call"),
        },
        false => request,
    };
    exchange(&Call { function: function.into(), thread: thread(), request }).unwrap_or_else(
        |error| {
            static SAID: Once = Once::new();
            let why = format!(
                "Warplab's libcuda works only while `warplab exec` runs the program: {error}"
            );
            SAID.call_once(|| drop(writeln!(io::stderr(), "{why}")));
            let connected = OWNER.load(Relaxed) != 0;
            Err(Refusal::new(if connected { code::DEINITIALIZED } else { code::NO_DEVICE }, why))
        },
    )
}

fn exchange(call: &Call) -> io::Result<Answer> {
    let mut connection = CONNECTION.lock().unwrap_or_else(PoisonError::into_inner);
    loop {
        let stream = match &mut *connection {
            Some(stream) => stream,
            none => none.insert(BufReader::new(connect()?)),
        };
        send(call, stream.get_mut())?;
        match serve(stream)? {
            Some(answer) => return Ok(answer),
            None => {
                connection =
                    HOST_FUNCTION_RETURNED.wait(connection).unwrap_or_else(PoisonError::into_inner)
            }
        }
    }
}

/// Does what the server asks, until it answers or says that the call is blocked.
fn serve(stream: &mut BufReader<UnixStream>) -> io::Result<Option<Answer>> {
    // The server names only memory that a caller gave, and has refused null.
    let null = |refusal: Refusal| io::Error::other(refusal.why);
    loop {
        match receive(stream)? {
            Message::Load { address, bytes } => {
                send(&Bytes(Host(address as *mut u8).read(bytes).map_err(null)?), stream.get_mut())?
            }
            Message::Store { address, bytes } => {
                Host(address as *mut u8).write(&bytes.0).map_err(null)?
            }
            // SAFETY: the server says so once, of a mapping that the program has just freed.
            Message::Unmap { address, bytes } => unsafe { Host(address as *mut u8).unmap(bytes) },
            Message::Print { text } => print(&text.0),
            Message::Start { function, status, lane } => {
                let thread = std::thread::Builder::new().stack_size(HOST_FUNCTION_STACK);
                thread.spawn(move || run_host_function(function, status, lane))?;
            }
            Message::Blocked {} => return Ok(None),
            Message::Done { answer } => return Ok(Some(answer)),
        }
    }
}

fn run_host_function(function: HostFunction, status: u32, lane: Handle) {
    let (address, data) = (function.address as usize, function.data as *mut c_void);
    IN_HOST_FUNCTION.set(true);
    // SAFETY: the program gave the address as a function of this type.
    unsafe {
        match function.is_callback {
            true => transmute::<usize, extern "C" fn(Handle, u32, *mut c_void)>(address)(
                function.stream,
                status,
                data,
            ),
            false => transmute::<usize, extern "C" fn(*mut c_void)>(address)(data),
        }
    }
    IN_HOST_FUNCTION.set(false);
    let _ = ask("a host function", Request::HostFunctionReturned { lane });
    HOST_FUNCTION_RETURNED.notify_all();
}

fn print(text: &[u8]) {
    unsafe extern "C" {
        fn fflush(stream: *mut c_void) -> c_int;
    }
    // SAFETY: null asks C to flush all its streams, so what it printed earlier comes first.
    unsafe { fflush(std::ptr::null_mut()) };
    let mut out = io::stdout().lock();
    let _ = out.write_all(text).and_then(|()| out.flush());
}

fn connect() -> io::Result<UnixStream> {
    let unset = || io::Error::other(format!("{SOCKET_VARIABLE} is not set"));
    let stream = UnixStream::connect(std::env::var_os(SOCKET_VARIABLE).ok_or_else(unset)?)?;
    OWNER.store(std::process::id(), Relaxed);
    Ok(stream)
}

/// A number that no other thread has had. It has no destructor, so it works while a thread ends.
fn thread() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    thread_local!(static THREAD: Cell<u64> = const { Cell::new(0) });
    if THREAD.get() == 0 {
        THREAD.set(NEXT.fetch_add(1, Relaxed));
    }
    THREAD.get()
}
