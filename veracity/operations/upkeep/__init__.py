"""Operations that look after a corpus."""
