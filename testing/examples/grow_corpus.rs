//! Makes a CoNLL-U corpus of any size from a small one, for benchmarks. A seed gives the same bytes.
//!
//!     grow_corpus FOLDER TOKENS SEED BASE.conllu.zst...
//!
//! Sentences are drawn at random. Some nouns are swapped for others, which gives new pairs and triples, and each rare
//! word stands for a long tail of variants, so that the vocabulary grows by Heaps's law.

use std::io::Write;
use std::ops::Range;

use anyhow::{Context, Result};
use foldhash::HashMap;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

const TOKENS_A_FILE: u64 = 4_000_000;
const SENTENCES_A_DOCUMENT: u64 = 30;
const SWAPPED_NOUNS: f64 = 0.15;
const RARE: u32 = 2;
/// The exponent with which the variants grow.
const HEAPS: f64 = 0.55;

/// Where a token's form and lemma are in the base.
struct Slot {
    words: Range<usize>,
    is_rare: bool,
}

struct Sentence {
    text: Range<usize>,
    tokens: u64,
    slots: Vec<Slot>,
}

fn fields(line: &str) -> Option<[&str; 4]> {
    let mut fields = line.split('\t');
    Some([fields.next()?, fields.next()?, fields.next()?, fields.next()?])
}

fn sentences(base: &str) -> Vec<Sentence> {
    let (mut frequencies, mut sentences) = (HashMap::<&str, u32>::default(), Vec::new());
    base.lines().filter_map(fields).for_each(|[_, _, lemma, _]| *frequencies.entry(lemma).or_default() += 1);
    let place = |part: &str| part.as_ptr().addr() - base.as_ptr().addr();
    for text in base.split_inclusive("\n\n") {
        let mut sentence = Sentence { text: place(text)..place(text) + text.len(), tokens: 0, slots: Vec::new() };
        for [id, form, lemma, tag] in text.lines().filter_map(fields) {
            sentence.text.start = if sentence.tokens == 0 { place(id) } else { sentence.text.start };
            sentence.tokens += 1;
            let is_rare = frequencies[lemma] <= RARE;
            sentence
                .slots
                .extend((is_rare || tag == "NOUN").then(|| Slot { words: place(form)..place(tag) - 1, is_rare }));
        }
        sentences.extend((sentence.tokens > 0).then_some(sentence));
    }
    sentences
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let ([folder, tokens, seed], files) = arguments.split_first_chunk().context("usage: FOLDER TOKENS SEED BASE...")?;
    let (tokens, seed): (u64, u64) = (tokens.parse()?, seed.parse()?);
    let read = |file: &String| Ok(String::from_utf8(zstd::decode_all(std::fs::File::open(file)?)?)?);
    let base = files.par_iter().map(read).collect::<Result<Vec<_>>>()?.concat();
    let sentences = sentences(&base);
    let nouns: Vec<&Slot> =
        sentences.iter().flat_map(|sentence| &sentence.slots).filter(|slot| !slot.is_rare).collect();
    anyhow::ensure!(!nouns.is_empty(), "the base has no frequent nouns");
    std::fs::create_dir_all(folder)?;

    (0..tokens.div_ceil(TOKENS_A_FILE)).into_par_iter().try_for_each(|number| {
        let file = zstd::Encoder::new(std::fs::File::create(format!("{folder}/{number:05}.conllu.zst"))?, 1)?;
        let (mut out, mut random) =
            (std::io::BufWriter::with_capacity(1 << 20, file), Xoshiro256PlusPlus::seed_from_u64(seed << 32 | number));
        let mut left = TOKENS_A_FILE.min(tokens - number * TOKENS_A_FILE);
        while left > 0 {
            if random.random_range(0..SENTENCES_A_DOCUMENT) == 0 {
                out.write_all(b"# newdoc\n")?;
            }
            let sentence = &sentences[random.random_range(0..sentences.len())];
            let mut written = sentence.text.start;
            for slot in &sentence.slots {
                if !slot.is_rare && !random.random_bool(SWAPPED_NOUNS) {
                    continue;
                }
                out.write_all(&base.as_bytes()[written..slot.words.start])?;
                let variant = (1.0 - random.random::<f64>()).powf(-HEAPS / (1.0 - HEAPS)) as u64;
                match base[slot.words.clone()].split_once('\t') {
                    Some((form, lemma)) if slot.is_rare && variant > 1 => {
                        write!(out, "{form}{variant}\t{lemma}{variant}")?
                    }
                    _ if slot.is_rare => out.write_all(&base.as_bytes()[slot.words.clone()])?,
                    _ => out.write_all(&base.as_bytes()[nouns[random.random_range(0..nouns.len())].words.clone()])?,
                }
                written = slot.words.end;
            }
            out.write_all(&base.as_bytes()[written..sentence.text.end])?;
            left = left.saturating_sub(sentence.tokens);
        }
        out.into_inner().map_err(|error| error.into_error())?.finish()?;
        Ok(())
    })
}
