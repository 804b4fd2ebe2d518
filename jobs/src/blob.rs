//! Files and artifacts, as lists of pieces. A piece is what is hashed, sent, cached and repeated after a break.

use serde::{Deserialize, Serialize};

use crate::key::PieceHash;

/// Keys depend on where files are cut, so this never changes.
pub const PIECE_BYTES: usize = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Piece {
    pub hash: PieceHash,
    pub size: u32,
}

impl Piece {
    pub fn of(bytes: &[u8]) -> Self {
        Self { hash: PieceHash::of_bytes(bytes), size: bytes.len() as u32 }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Blob(pub Vec<Piece>);

impl Blob {
    pub fn of(bytes: &[u8]) -> Self {
        Self(bytes.chunks(PIECE_BYTES).map(Piece::of).collect())
    }

    pub fn size(&self) -> u64 {
        self.0.iter().map(|piece| u64::from(piece.size)).sum()
    }
}

/// Where a piece lies in a folder of artifacts, a bucket or a cache.
pub fn piece_path(hash: PieceHash) -> String {
    let hash = hash.to_string();
    format!("{}/{hash}", &hash[..2])
}

/// The file that holds a store's id. A coordinator that does not find it is looking at other artifacts than its peers.
pub const MARKER: &str = "store-id";
