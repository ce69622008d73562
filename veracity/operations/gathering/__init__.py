"""Operations that add pages to a corpus."""
