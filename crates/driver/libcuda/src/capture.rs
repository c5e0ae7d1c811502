//! Stream capture.

use crate::entry::{Entry, entries};
use crate::pointer::Out;
use crate::protocol::{Answer, Handle, Request::*};
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

/// The last nodes of each stream that was asked for them. The caller is lent the list.
static LAST_NODES: Mutex<BTreeMap<Handle, Vec<Handle>>> = Mutex::new(BTreeMap::new());

entries! { call;
    cuStreamBeginCapture | cuStreamBeginCapture_ptsz(stream: Handle) => call.tell(BeginCapture { stream, mode: 0 });
    cuStreamBeginCapture_v2 | cuStreamBeginCapture_v2_ptsz(stream: Handle, mode: u32) => call.tell(BeginCapture { stream, mode });
    cuStreamEndCapture | cuStreamEndCapture_ptsz(stream: Handle, graph: Out<Handle>) => {
        graph.offer(0);
        call.value(EndCapture { stream }).map(|captured| graph.offer(captured))
    };
    cuThreadExchangeStreamCaptureMode(mode: Out<u32>) => mode.set(|| Ok(call.value(ExchangeCaptureMode { mode: mode.get()? })? as u32));

    cuStreamIsCapturing | cuStreamIsCapturing_ptsz(stream: Handle, status: Out<u32>) => {
        status.set(|| Ok(call.value(CaptureStatus { stream })? as u32))
    };
    cuStreamGetCaptureInfo | cuStreamGetCaptureInfo_ptsz(stream: Handle, status: Out<u32>, id: Out<u64>) => {
        info(call, stream, status, id).map(drop)
    };
    cuStreamGetCaptureInfo_v2 | cuStreamGetCaptureInfo_v2_ptsz(
        stream: Handle, status: Out<u32>, id: Out<u64>, graph: Out<Handle>, nodes: Out<*const Handle>, count: Out<usize>
    ) => info(call, stream, status, id).map(|values| lend(stream, &values, graph, nodes, count));
    cuStreamGetCaptureInfo_v3 | cuStreamGetCaptureInfo_v3_ptsz(
        stream: Handle, status: Out<u32>, id: Out<u64>, graph: Out<Handle>, nodes: Out<*const Handle>,
        edge_data: Out<usize>, count: Out<usize>
    ) => {
        edge_data.offer(0);
        info(call, stream, status, id).map(|values| lend(stream, &values, graph, nodes, count))
    };
}

/// A capture's graph serves as its id.
fn info(call: &Entry, stream: Handle, status: Out<u32>, id: Out<u64>) -> Answer<Vec<u64>> {
    let values = call.ask(CaptureStatus { stream })?.values;
    id.offer(values[1]);
    status.set(|| Ok(values[0] as u32)).and(Ok(values))
}

fn lend(
    stream: Handle,
    values: &[u64],
    graph: Out<Handle>,
    nodes: Out<*const Handle>,
    count: Out<usize>,
) {
    let mut lists = LAST_NODES.lock().unwrap_or_else(PoisonError::into_inner);
    let list = lists.entry(stream).insert_entry(values[2..].into());
    graph.offer(values[1]);
    nodes.offer(list.get().as_ptr());
    count.offer(list.get().len());
}
