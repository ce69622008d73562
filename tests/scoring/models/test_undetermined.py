import pytest

from tests.scoring.models.samples import HEALTH, PAGES, bare, html_page, judge, modern, text_page
from veracity.corpus.records import PageType, Reason, Verdict
from veracity.scoring.models.undetermined import Cause, notice_of

LOGIN_FORM = '<form><input name="user"><input type="PASSWORD" name="secret"><button>Go</button></form>'
MENU = "Browse our guides to asthma, diabetes, cancer and heart disease, or read about symptoms and treatment. " * 5
ADVICE = "If you need medical help today, ask a doctor or pharmacist about your symptoms and medicines."

NO_VERDICT = {
    Cause.BLANK: ["", " \n\t", "- * -"],
    Cause.ERROR: [
        "404 Not Found\nnginx",
        f"Page not found | Health Library\n{MENU}",
        f"Oops! Error 404\n{MENU}",
        f"That page can't be found\nNothing was found at this address. Try a search, or the links below.\n{MENU * 8}",
        "503 Service Temporarily Unavailable\nPlease try again later.",
        "About us\nThe page that you are looking for could not be found. Go back, or try our home page.",
        "Sorry\nThe page that you are looking for doesn't exist, or has been moved. Try the search box.",
        "We couldn’t find that page. It may have been removed from our diabetes library.",
        f"Oh dear\nThe guide that you were after seems to have been moved or deleted. Try a search. {ADVICE}",
        f"Back by noon\nWe are carrying out maintenance on the website, and are sorry for the trouble. {ADVICE}",
    ],
    Cause.BOT_CHECK: [
        f"Whoa there\nYour request has been blocked by our firewall because of unusual traffic.\n{MENU * 2}",
        "Just a moment...\nChecking your browser before you go on to the site.",
        f"Nearly there\nWe saw odd traffic from your address. Tick the box so we know you are no robot. {ADVICE}",
    ],
    Cause.SCRIPTS: ["You need to enable JavaScript to run this app."],
    Cause.CONSENT: [f"Your choice\nWe and our partners use cookies for adverts. Accept them to go on. {ADVICE}"],
    Cause.PLACEHOLDER: ["asthma.example\nThis domain is for sale. Related searches: inhalers, asthma treatment."],
    Cause.LOGIN: [
        f"Patient Portal - Sign In\n{MENU}",
        f"Log in to your account\n{MENU}",
        "Members\nEmail address:\nPassword:\nRemember me\nForgot your password?",
        "New statin trial\nA large trial has reported on heart disease. Please log in to continue reading.",
    ],
    Cause.NOT_ENGLISH: [
        "La diabetes es una enfermedad crónica que aparece cuando el páncreas no produce suficiente insulina. Los "
        "síntomas incluyen sed, cansancio y pérdida de peso. Consulte a su médico si nota alguno de ellos.",
        "Bluthochdruck verursacht oft keine Beschwerden, erhöht aber das Risiko für Herzinfarkt und Schlaganfall. "
        "Bewegung und weniger Salz helfen, und manchmal sind Medikamente nötig. Sprechen Sie mit Ihrer Ärztin darüber.",
        "糖尿病是一种慢性疾病，当胰腺产生不了足够的胰岛素或者人体无法有效地利用所产生的胰岛素时，就会出现糖尿病。",
        "Грипп передаётся воздушно-капельным путём. Прививка снижает риск тяжёлого течения болезни.",
    ],
    Cause.TOO_SHORT: ["Aspirin thins the blood.", "Viagra cialis levitra online", "Flu\nRest, and drink plenty."],
    Cause.NOT_HEALTH: list(PAGES["other_subjects"].values()),
}


@pytest.mark.parametrize(("cause", "text"), [(cause, text) for cause, texts in NO_VERDICT.items() for text in texts])
def test_the_cause_is_given(cause, text):
    for page in text_page(text), html_page(bare(text)):
        judgement = judge(page)
        assert (judgement.reliability, judgement.verdict) == (None, Verdict.UNDETERMINED)
        assert judgement.reasons == (Reason(cause.value),)


def test_an_error_in_a_full_template_is_still_an_error():
    judgement = judge(html_page(modern("Page not found\nTry our home page.")))
    assert (judgement.reasons[0].text, judgement.type) == (Cause.ERROR.value, PageType.OTHER)


def test_a_bare_form_is_a_login_page():
    assert judge(html_page(bare("Welcome", LOGIN_FORM))).reasons[0].text == Cause.LOGIN.value


def test_a_login_box_beside_content_is_not():
    assert judge(html_page(bare(HEALTH["short_leaflet"], LOGIN_FORM))).reliability is not None


@pytest.mark.parametrize(
    "opening",
    [
        "Refractive error",
        "Human error",
        "Errors",
        "Medication error: what to do",
        "A warning sign in children",
        "Cause not found in 404 patients",
        "Shingles\nSorry, this video could not be found. Please try again later.",
        "Shingles\nSign in to your account to save this page.",
    ],
)
def test_health_pages_may_use_the_words_of_notices(opening):
    assert judge(text_page(f"{opening}\n{HEALTH['leaflet']}")).reliability is not None


@pytest.mark.parametrize(
    "text",
    [
        "Human error\nTired staff are more likely to give the wrong drug or dose. Hospitals use barcodes and a second "
        "nurse's signature for insulin and morphine, which has halved the harm done to patients.",
        "Dosing errors\nAn error with insulin can lower the blood sugar dangerously. Check the name and the dose on "
        "the pen before each injection, and keep glucose tablets at hand in case you feel shaky or confused.",
        "Tumour not found\nIf the scan has not found a tumour, your doctor may repeat the blood test in three months. "
        "A raised hormone level often has a harmless cause, such as a medicine or stress.",
        "Verification of allergy\nMost people who report a penicillin allergy do not have one. A skin test and a dose "
        "under supervision verify it, so that you can be given the best antibiotic for an infection.",
    ],
)
def test_short_health_pages_in_the_words_of_notices_keep_their_verdict(text):
    assert judge(html_page(bare(text))).reliability is not None


@pytest.mark.parametrize(
    "text",
    [
        "About the clinic\nFour doctors own the clinic, and this site takes no advertising. Each page is checked once "
        "a year. To report a mistake on one, write to the manager, who is sorry that she cannot give medical advice.",
        "Contact us\nRing the front desk on weekdays, or send a message with the form on this page. We try to answer "
        "within two days. Please tell us if a link on the site is broken, or if you cannot find something.",
        "Privacy\nThis website counts its visitors and stores nothing else about them. If you send us an email, we "
        "delete your address once we have replied. You can ask to see any data that we hold.",
        "Editorial policy\nA nurse writes each page and a doctor verifies it. Errors are corrected as soon as they are "
        "found, and pages that are no longer accurate are removed from the site until they have been rewritten.",
    ],
)
def test_what_a_site_says_of_itself_is_no_notice(text):
    assert notice_of(html_page(bare(text))) is None


@pytest.mark.parametrize("mark", [":", " -", " –", " —"])
def test_a_headline_may_open_with_the_heading_of_a_notice(mark):
    title = f"Access denied{mark} why patients wait for insulin"
    text = (
        "People with diabetes can wait weeks for insulin when an insurer blocks the request. The delay raises blood "
        "sugar and sends some to hospital. Ask a pharmacist for an emergency supply if you are about to run out."
    )
    assert judge(html_page(f"<title>{title} | Elm Health</title><h1>{title}</h1><p>{text}</p>")).reliability is not None
