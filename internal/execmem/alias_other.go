//go:build (amd64 || arm64) && ((darwin && !ios) || freebsd || windows) && !jitgemm_nojit

package execmem

func mapAliased(int) (text, alias []byte, err error) { return nil, nil, errNoAliases }
