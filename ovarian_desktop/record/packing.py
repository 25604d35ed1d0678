"""Results and reports as the record stores them: JSON under zlib, with a preset dictionary."""

import zlib
from typing import Any

from pydantic_core import from_json, to_json

# What nearly every exam's results repeat. With it they take less than half the room, and the
# record's pages are what a save, a backup and a restore spend their time on.
# Stored results cannot be read without these very bytes, so they never change.
_DICTIONARY = (
    b"Scan again in 6 months. Scan again within 12 months, unless it is removed. No follow-up. "
    b"See a gynaecologist. Specialist scan or MRI. Refer to a gynaecological oncologist. "
    b"Almost certainly benign. Low risk. Intermediate risk. High risk. IOTA benign descriptor BD. "
    b"smooth unilocular cyst under 100 mm, multilocular cyst with a solid part, colour score. "
    b"CA 125 is  U/mL, over 35 after the menopause. The right side is not described. The left "
    b"The scores disagree: referral by ADNEX, O-RADS, Simple Rules and LR2, but not by RMI I. "
    b'{"results":{"advice":{"band":5,"finished":true,"pregnant":false,"orads":5,'
    b'"action":"oncology","rescan_months":null,"today":false,"flags":[],"growth":null,"leading":0,'
    b'"clears":false,"guideline":"iota","referral_risk":0.1,"own_action":null,'
    b'"own_rescan_months":null,"due":null},"lesions":[{"advice":{"band":3,"finished":true,'
    b'"pregnant":false,"orads":3,"action":"gynaecologist"},"scores":{"adnex":{"value":0.0,'
    b'"positive":true},"lr2":{"value":0.0,"positive":false},"simple_rules":{"value":0,'
    b'"positive":false},"orads":{"value":2,"positive":false},"rmi1":{"value":0,"positive":false},'
    b'"rmi2":{"value":0,"positive":true},"rmi3":{"value":0,"positive":true},"rmi4":{"value":0,'
    b'"positive":true},"ca125":{"value":0,"positive":false},"lssvm":{"value":0.0,"positive":false,'
    b'"model":"LS-SVM1 RBF","version":"","simulated":true}}}],"declared":["examiner","adnex","lr2",'
    b'"simple_rules","orads","rmi1","rmi2","rmi3","rmi4","ca125","roma"]},"settings":{'
    b'"prevalence":null,"adjusted_prior":0.6666666666666666,"cost_ratio":null,"level":0.4,'
    b'"zone":0.2,"guideline":"iota","referral_risk":0.1},"models":["LS-SVM1 RBF (demonstration '
    b'model, simulated patients), version ","LSSVM-PC (demonstration model, simulated patients), '
    b'version ","ADNEX"],"top_line":"","lesions":[{"lssvm_model":"LS-SVM1 RBF (demonstration '
    b'model, simulated patients)","lssvm_risk":0.0,"lssvm_low":0.0,"lssvm_high":0.0,'
    b'"lssvm_decision":"malignant","p_benign":0.9,"p_borderline":0.0,"p_invasive":0.0,'
    b'"p_metastatic":0.0,"rmi1":0.0,"rmi2":0.0,"rmi3":0.0,"rmi4":0.0,"adnex_risk":0.0,'
    b'"lr2_risk":0.0,"simple_rules":"benign","orads":2,"problems":"","side":"left",'
    b'"types_model":"LSSVM-PC (demonstration model, simulated patients)","adnex_model":"ADNEX",'
    b'"adnex_benign":0.9,"adnex_borderline":0.0,"adnex_stage_1":0.0,"adnex_stage_2_4":0.0,'
    b'"adnex_metastatic":0.0,"benign_descriptor":null,"simple_rules_features":"","orads_row":"",'
    b'"orads_management":"","lesion_band":"","exam_advice":"","exam_next_step":"Refer to '
    b'gynaecological oncology","exam_basis":"% by ADNEX. Plan set by the risk (ESGO/ISUOG/IOTA/'
    b'ESGE 2021) and O-RADS ","exam_notes":"","exam_action":"oncology","exam_rescan_months":null,'
    b'"growth":null,"lesion_action":"gynaecologist","exam_flags":null,"exam_finished":"yes"}]}'
)


def pack(content: Any) -> bytes:
    packer = zlib.compressobj(level=1, wbits=13, memLevel=5, zdict=_DICTIONARY)
    return packer.compress(to_json(content)) + packer.flush()


def unpack(packed: bytes) -> Any:
    return from_json(zlib.decompressobj(zdict=_DICTIONARY).decompress(packed))
