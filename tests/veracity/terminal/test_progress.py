import pytest

from veracity.terminal.progress import progress_bar


@pytest.mark.parametrize("resumes", [True, False])
def test_an_interruption_promises_to_resume_only_work_that_can(resumes, capsys):
    with pytest.raises(KeyboardInterrupt), progress_bar(resumes=resumes):
        raise KeyboardInterrupt
    assert ("resumes" in capsys.readouterr().err) is resumes
