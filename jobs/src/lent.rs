use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use crate::blob::{Blob, PIECE_BYTES, Piece};
use crate::failure::Failure;
use crate::key::PieceHash;

/// Files on this machine that are read where they lie.
#[derive(Default)]
pub struct LentFiles(HashMap<PieceHash, (Arc<Path>, u64, Piece)>);

impl LentFiles {
    pub fn add(&mut self, path: PathBuf, blob: &Blob) {
        let (path, offsets) = (Arc::<Path>::from(path), (0..).step_by(PIECE_BYTES));
        self.0.extend(blob.0.iter().zip(offsets).map(|(piece, offset)| (piece.hash, (path.clone(), offset, *piece))));
    }

    /// `None` if no file has the piece.
    pub fn read(&self, hash: PieceHash) -> Option<Result<Vec<u8>, Failure>> {
        let (path, offset, piece) = self.0.get(&hash)?;
        let read = || -> std::io::Result<Vec<u8>> {
            let (mut file, mut data) = (std::fs::File::open(path)?, Vec::with_capacity(piece.size as usize));
            file.seek(SeekFrom::Start(*offset))?;
            file.take(PIECE_BYTES as u64).read_to_end(&mut data)?;
            if Piece::of(&data) == *piece {
                Ok(data)
            } else {
                Err(std::io::Error::other("it was changed while it was in use; start again"))
            }
        };
        Some(read().map_err(|error| Failure::Other(format!("{}: {error}", path.display()))))
    }
}
