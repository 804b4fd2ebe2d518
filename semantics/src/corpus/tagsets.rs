//! The usual part-of-speech tags, by which a column of tags is told from one of words.

const PENN: &str = "CC CD DT EX FW IN JJ JJR JJS MD NN NNS NNP NNPS PDT POS PRP RB RBR RBS RP SYM TO UH VB VBD VBG VBN \
    VBP VBZ WDT WP WRB";
const TREETAGGER: &str = "NP NPS PP SENT VH VHD VHP VHZ VV VVD VVG VVN VVP VVZ";
const BROWN: &str =
    "ABN AP AT BE BED BEDZ BEG BEM BEN BER BEZ CS DO DOD DOZ DTI DTS HV HVD HVZ JJT NR OD PPO PPS PPSS QL";
const UNIVERSAL: &str = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ VERB X";

/// A tag in capitals, without what Brown adds to it: `fw-nn-tl` and `nn$+bez` are `NN`.
fn bare(tag: &str) -> String {
    let tag = tag.to_ascii_uppercase();
    tag.strip_prefix("FW-").unwrap_or(&tag).split(['-', '+', '$', '*']).next().unwrap_or_default().into()
}

/// In any letter case.
pub(super) fn is_known_tag(tag: &str) -> bool {
    let tag = bare(tag);
    [PENN, TREETAGGER, BROWN, UNIVERSAL].iter().flat_map(|set| set.split(' ')).any(|known| known == tag)
}
