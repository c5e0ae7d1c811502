//! Card names and their compute capabilities.

/// Models by architecture, in the form that [`model`] gives.
const CARDS: [(u32, &str); 14] = [
    (60, "p100 gp100"),
    (
        61,
        "p4 p6 p40 gt1010 gt1030 gtx1050 gtx1060 gtx1070 gtx1080 titanxp titanxpascal \
         mx150 mx230 mx250 mx330 mx350 p400 p500 p520 p600 p620 p1000 p2000 p2200 p3000 p3200 \
         p4000 p4200 p5000 p5200 p6000",
    ),
    (70, "v100 v100s titanv gv100"),
    (
        75,
        "t4 t4g t400 t500 t550 t600 t1000 t1200 t2000 mx450 mx550 gtx1630 gtx1650 gtx1660 \
         rtx2060 rtx2070 rtx2080 titanrtx \
         quadrortx3000 quadrortx4000 quadrortx5000 quadrortx6000 quadrortx8000",
    ),
    (80, "a100 a800 a30"),
    (
        86,
        "a2 a10 a10g a16 a40 mx570 rtx2050 rtx3050 rtx3060 rtx3070 rtx3080 rtx3090 \
         a400 a500 a1000 a2000 a3000 a4000 a4500 a5000 a5500 a6000",
    ),
    (87, "orin agxorin orinnx orinnano"),
    (
        89,
        "l2 l4 l20 l40 l40s rtx4050 rtx4060 rtx4070 rtx4080 rtx4090 rtx500ada rtx1000ada \
         rtx2000ada rtx3000ada rtx3500ada rtx4000ada rtx4500ada rtx5000ada rtx5880ada rtx6000ada",
    ),
    (90, "h100 h200 h800 h20 gh200"),
    (100, "b100 b200 gb200"),
    (103, "b300 gb300"),
    (110, "thor agxthor"),
    (
        120,
        "rtx5050 rtx5060 rtx5070 rtx5080 rtx5090 rtxpro500 rtxpro1000 rtxpro2000 rtxpro3000 \
         rtxpro4000 rtxpro4500 rtxpro5000 rtxpro6000",
    ),
    (121, "gb10 dgxspark"),
];

/// Words of a product's name that never change its architecture.
const TRIMMINGS: &str = "nvidia geforce tesla jetson ti super laptop gpu generation blackwell \
                         workstation server edition with max q design d v2 sff oem ac nvgpu \
                         pcie nvl sxm sxm2 sxm3 sxm4 sxm5 sxm6 hbm2e hbm3 hbm3e 3e";

/// The architecture of a card, as the number in `sm_86`.
pub(crate) fn sm_of(name: &str) -> Option<u32> {
    let model = model(name);
    let model =
        ["ti", "super", "d"].iter().find_map(|end| model.strip_suffix(end)).unwrap_or(&model);
    // "RTX A2000" is the A2000, but "Quadro RTX 4000" must be told from later cards of that number.
    let unbranded = ["quadro", "rtx"].iter().filter_map(|brand| model.strip_prefix(brand));
    // People call the RTX 3090 "a 3090".
    let branded = ["rtx", "gtx"].map(|brand| format!("{brand}{model}"));
    let is_number = model.bytes().all(|it| it.is_ascii_digit());
    let branded = branded.iter().filter(|_| is_number).map(String::as_str);
    std::iter::once(model).chain(unbranded).chain(branded).find_map(|model| {
        CARDS.iter().find(|row| row.1.split(' ').any(|known| known == model)).map(|row| row.0)
    })
}

/// `NVIDIA A100-SXM4-80GB` gives `a100`. What follows `MIG` names a slice of the card.
fn model(name: &str) -> String {
    let is_capacity = |word: &str| {
        word.strip_suffix("gb").or(word.strip_suffix('g')).is_some_and(|n| n.parse::<u32>().is_ok())
    };
    name.to_ascii_lowercase()
        .split([' ', '-', '_', '(', ')'])
        .take_while(|&word| word != "mig")
        .filter(|word| !is_capacity(word) && !TRIMMINGS.split(' ').any(|extra| extra == *word))
        .collect()
}
