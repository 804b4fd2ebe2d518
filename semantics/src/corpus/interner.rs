use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::term::Strings;

const INLINE: usize = 24;

/// Numbers a chunk's distinct tokens. Most fit in the table itself, which saves a cache miss for each token.
#[derive(Default)]
pub(super) struct Interner {
    short: HashTable<([u64; 3], u32)>,
    long: HashTable<u32>,
    hasher: RandomState,
    pub tokens: Strings,
    pub bytes: usize,
}

/// For each length, ones over that many bytes.
static MASKS: [[u8; INLINE]; INLINE + 1] = {
    let mut masks = [[0; INLINE]; INLINE + 1];
    let mut length = 1;
    while length <= INLINE {
        masks[length] = masks[length - 1];
        masks[length][length - 1] = 0xff;
        length += 1;
    }
    masks
};

impl Interner {
    /// The number of the token in the first `length` bytes of `rest`.
    #[inline]
    pub fn intern(&mut self, rest: &str, length: usize) -> u32 {
        let Some(&mask) = MASKS.get(length) else { return self.intern_long(&rest[..length]) };
        let bytes = rest.as_bytes().first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [0; INLINE];
            padded[..rest.len()].copy_from_slice(rest.as_bytes());
            padded
        });
        // Text never holds a zero byte, so the padding cannot make two tokens equal.
        let (bytes, mask): ([u64; 3], [u64; 3]) = (bytemuck::cast(bytes), bytemuck::cast(mask));
        let key = [bytes[0] & mask[0], bytes[1] & mask[1], bytes[2] & mask[2]];
        let same = |(other, _): &([u64; 3], u32)| (other[0] ^ key[0]) | (other[1] ^ key[1]) | (other[2] ^ key[2]) == 0;
        match self.short.find(hash_short(&self.hasher, key), same) {
            Some(&(_, number)) => number,
            None => self.add_short(key, &rest[..length]),
        }
    }

    #[cold]
    fn add_short(&mut self, key: [u64; 3], token: &str) -> u32 {
        let number = self.add(token);
        let hash = |&(key, _): &([u64; 3], u32)| hash_short(&self.hasher, key);
        self.short.insert_unique(hash(&(key, number)), (key, number), hash);
        number
    }

    fn intern_long(&mut self, token: &str) -> u32 {
        let hash = self.hasher.hash_one(token);
        if let Some(&number) = self.long.find(hash, |&number| self.tokens.get(number as usize) == token) {
            return number;
        }
        let number = self.add(token);
        self.long.insert_unique(hash, number, |&number| self.hasher.hash_one(self.tokens.get(number as usize)));
        number
    }

    fn add(&mut self, token: &str) -> u32 {
        self.tokens.push(token);
        self.bytes += token.len();
        self.tokens.len() as u32 - 1
    }
}

#[inline]
fn hash_short(hasher: &RandomState, [a, b, c]: [u64; 3]) -> u64 {
    hasher.hash_one((a, b, c))
}
