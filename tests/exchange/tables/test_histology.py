"""Diagnoses in words. The expected classes are model-labelled."""

import pytest

from ovarian_desktop.exchange.tables.histology import proposed_class
from ovarian_desktop.exchange.tables.importing import read_cases
from ovarian_desktop.exchange.tables.options import ImportOptions
from ovarian_desktop.refusal import Refusal

DIAGNOSES = {
    "benign": "Serous cystadenoma | Mature cystic teratoma | endometriomata | Haemorrhagic cyst | "
    "Fibrothecoma | Brenner tumour | tubo-ovarian abscess | Dermoid, no evidence of malignancy | "
    "Mucinous cystadenoma, intestinal type | Struma ovarii | uterine leiomyoma",
    "borderline": "serous borderline | Borderline mucinous cystadenoma | SBT with microinvasion | "
    "Mucinous tumor of low malignant potential | Atypical proliferative serous tumour | "
    "Serous borderline tumour with non-invasive implants | "
    "Mucinous borderline tumour with intraepithelial carcinoma",
    "invasive": "High-grade serous carcinoma | HGSC | Immature teratoma | Malignant Brenner | "
    "Clear cell carcinoma arising in endometriosis | Adult granulosa cell tumour | Dysgerminoma | "
    "Mucinous cystadenocarcinoma | Endometrioid adenocarcinoma, grade 2",
    "metastatic": "Krukenberg tumour | Metastatic colorectal adenocarcinoma | breast cancer | "
    "Metastasis from gastric carcinoma | Metastatic carcinoma",
    "malignant": "Adenocarcinoma | Lymphoma | Fibrosarcoma | Metastatic serous carcinoma | "
    "Serous carcinoma with metastases in the colon",
    None: "Controls | Serous | Teratoma | Cyst | Sertoli-Leydig cell tumour | not borderline | "
    "Cystadenoma? | borderline or carcinoma | Carcinoma in a borderline tumour | not operated | "
    "Endometrioma, history of breast cancer | Dermoid, suspicious for malignancy | 2 | "
    "Cystadenoma with focal adenocarcinma | Dermoid with immature elements | Fibroma + STIC",
}


@pytest.mark.parametrize("expected", DIAGNOSES)
def test_proposals(expected):
    texts = DIAGNOSES[expected].split(" | ")
    assert {text: proposed_class(text) for text in texts} == dict.fromkeys(texts, expected)


@pytest.fixture
def path(saved):
    cells = ["Dermoid cyst", "serous borderline", "HGSC", "Controls", "Controls", "benign"]
    return saved("id,Histology", *(f"{number},{cell}" for number, cell in enumerate(cells)))


def test_nothing_is_classed_until_it_is_confirmed(path):
    with pytest.raises(Refusal, match=r"(?s)borderline +serous borderline.*--accept-histology"):
        read_cases(path, ImportOptions(leave_out=["Controls"]))
    with pytest.raises(Refusal, match=r'(?s)“Controls”.*--leave-out "Histology=Controls"'):
        read_cases(path, ImportOptions(accept_histology=True))


def test_the_user_confirms_overrules_and_leaves_out(path):
    options = ImportOptions(
        accept_histology=True, leave_out=["controls"], answer=["outcome:hgsc=metastatic"]
    )
    imported = read_cases(path, options)
    outcomes = [lesion.values["outcome"] for lesion in imported.findings]
    assert outcomes == ["benign", "borderline", "metastatic", "benign"]
    assert imported.rows == [2, 3, 4, 7]
    assert imported.summary == "4 rows read. Rows passed over: 2 left out as asked."


def test_the_one_value_that_remains_is_not_benign_against_its_words(saved):
    path = saved("id,type", "1,OC", "2,serous borderline", "3,serous borderline")
    with pytest.raises(Refusal, match="--accept-histology"):
        read_cases(path, ImportOptions(outcome="type", malignant="OC"))
