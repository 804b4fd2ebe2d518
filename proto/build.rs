use prost::Message;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=semsweep.proto");
    let descriptors = protox::compile(["semsweep.proto"], ["."])?;
    std::fs::write(
        std::path::Path::new(&std::env::var("OUT_DIR")?).join("descriptors.bin"),
        descriptors.encode_to_vec(),
    )?;
    tonic_prost_build::configure().bytes(".").btree_map(".").use_arc_self(true).compile_fds(descriptors)?;
    Ok(())
}
