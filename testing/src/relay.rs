use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};

/// Stands between clients and a server, as a network that can go wrong.
pub struct Relay {
    pub address: String,
    state: Arc<State>,
}

#[derive(Default)]
struct State {
    /// Odd while all is dropped. A connection from another phase stays dead, as behind a firewall that forgot it.
    phase: AtomicU64,
    sent: AtomicU64,
    break_at: AtomicU64,
    /// 0 for no limit.
    bytes_a_second: AtomicU64,
    has_ended: AtomicBool,
}

impl Relay {
    pub fn to(server: &str) -> Self {
        let (listener, state) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(State::default()));
        let (address, server, shared) = (listener.local_addr().unwrap().to_string(), server.to_owned(), state.clone());
        std::thread::spawn(move || {
            for client in listener.incoming().flatten().take_while(|_| !shared.has_ended.load(SeqCst)) {
                let (Ok(server), phase) = (TcpStream::connect(&server), shared.phase.load(SeqCst)) else { continue };
                for (from, to, is_upward) in [(&client, &server, true), (&server, &client, false)] {
                    let (from, to, shared) = (from.try_clone().unwrap(), to.try_clone().unwrap(), shared.clone());
                    std::thread::spawn(move || shared.carry(from, to, phase, is_upward));
                }
            }
        });
        Self { address, state }
    }

    /// Starts dropping all that is sent, without a word, or stops doing so.
    pub fn toggle_silence(&self) {
        self.state.phase.fetch_add(1, SeqCst);
    }

    /// Breaks the connection that carries this byte towards the server.
    pub fn break_at(&self, byte: u64) {
        self.state.break_at.store(byte, SeqCst);
    }

    /// Limits each connection in each direction.
    pub fn slow_to(&self, bytes_a_second: u64) {
        self.state.bytes_a_second.store(bytes_a_second, SeqCst);
    }

    /// The bytes that clients have sent.
    pub fn sent(&self) -> u64 {
        self.state.sent.load(SeqCst)
    }
}

impl State {
    fn carry(&self, mut from: TcpStream, mut to: TcpStream, phase: u64, is_upward: bool) {
        let (mut buffer, is_alive) = (vec![0; 1 << 16], || phase.is_multiple_of(2) && phase == self.phase.load(SeqCst));
        to.set_nodelay(true).unwrap();
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            if let Some(millis) = (1000 * length as u64).checked_div(self.bytes_a_second.load(SeqCst)) {
                std::thread::sleep(std::time::Duration::from_millis(millis));
            }
            let counted = if is_upward { length as u64 } else { 0 };
            let before = self.sent.fetch_add(counted, SeqCst);
            let breaks = (before + 1..=before + counted).contains(&self.break_at.load(SeqCst));
            if breaks || is_alive() && to.write_all(&buffer[..length]).is_err() {
                break;
            }
        }
        if is_alive() {
            drop((from.shutdown(Shutdown::Both), to.shutdown(Shutdown::Both)));
        }
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.state.has_ended.store(true, SeqCst);
        drop(TcpStream::connect(&self.address));
    }
}
