//! Messages on a stream: a `Content-Length` header, an empty line, and JSON.

use crate::Answer;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::VecDeque;
use std::io::{BufRead, Read, Write};
use std::sync::mpsc::{self, Receiver, TryRecvError};

const MOST_BYTES: u64 = 16 << 20;

#[derive(Deserialize)]
pub struct Request {
    seq: i64,
    pub command: String,
    #[serde(default)]
    pub arguments: Value,
}

pub struct Connection {
    incoming: Receiver<Answer<Request>>,
    /// Those that came while the launch ran.
    waiting: VecDeque<Request>,
    output: Box<dyn Write + Send>,
    sent: i64,
    /// What was wrong with the message that ended the input.
    pub fault: Option<String>,
}

impl Connection {
    /// A thread reads the input, so that a running launch can be paused.
    pub fn new(mut input: impl BufRead + Send + 'static, output: Box<dyn Write + Send>) -> Self {
        let (sender, incoming) = mpsc::channel();
        std::thread::spawn(move || {
            while let Some(request) = read(&mut input).transpose() {
                let is_last = request.is_err();
                if sender.send(request).is_err() || is_last {
                    break;
                }
            }
        });
        Self { incoming, waiting: VecDeque::new(), output, sent: 0, fault: None }
    }

    /// `None` once the client has gone.
    pub fn next(&mut self) -> Option<Request> {
        let received = || self.incoming.recv().ok()?.map_err(|why| self.fault = Some(why)).ok();
        self.waiting.pop_front().or_else(received)
    }

    /// Whether a request with one of these commands is waiting, or none is and the client has gone.
    pub fn interrupts(&mut self, commands: &[&str]) -> bool {
        let has_gone = loop {
            match self.incoming.try_recv() {
                Ok(Ok(request)) => self.waiting.push_back(request),
                Ok(Err(why)) => self.fault = Some(why),
                Err(why) => break why == TryRecvError::Disconnected,
            }
        };
        has_gone && self.waiting.is_empty()
            || self.waiting.iter().any(|request| commands.contains(&&*request.command))
    }

    pub fn respond(&mut self, request: &Request, body: Answer<Value>) {
        let Request { seq, command, .. } = request;
        let mut response = json!({ "type": "response", "request_seq": seq, "command": command, "success": body.is_ok() });
        match body {
            Ok(body) => response["body"] = body,
            Err(why) => (response["message"], response["body"]) = (why.into(), json!({})),
        }
        self.send(response);
    }

    pub fn event(&mut self, name: &str, body: Value) {
        self.send(json!({ "type": "event", "event": name, "body": body }));
    }

    /// A client that has gone is noticed at the next read.
    fn send(&mut self, mut message: Value) {
        self.sent += 1;
        message["seq"] = self.sent.into();
        let text = message.to_string();
        let _ = write!(self.output, "Content-Length: {}\r\n\r\n{text}", text.len());
        let _ = self.output.flush();
    }
}

fn read(input: &mut impl BufRead) -> Answer<Option<Request>> {
    let fault = |why: &dyn std::fmt::Display| {
        format!("this is no request of the Debug Adapter Protocol: {why}")
    };
    let mut length = None;
    loop {
        let mut line = String::new();
        if input.take(MOST_BYTES).read_line(&mut line).map_err(|why| fault(&why))? == 0 {
            return Ok(None);
        }
        match line.trim().split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("content-length") => {
                length = value.trim().parse().ok().filter(|&length| length <= MOST_BYTES);
            }
            Some(_) => {}
            None => break,
        }
    }
    let length = length.ok_or_else(|| fault(&"it has no Content-Length of at most 16 MiB"))?;
    let mut bytes = Vec::new();
    input.take(length).read_to_end(&mut bytes).map_err(|why| fault(&why))?;
    serde_json::from_slice(&bytes).map(Some).map_err(|why| fault(&why))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_message_ends_a_running_launch_and_is_kept() {
        let input = &b"Content-Length: 2\r\n\r\n{}"[..];
        let mut connection = Connection::new(input, Box::new(std::io::sink()));
        while !connection.interrupts(&[]) {
            std::thread::yield_now();
        }
        assert!(connection.next().is_none());
        assert!(connection.fault.unwrap().contains("missing field"));
    }
}
