package standalone

import (
	"net/url"

	"go.etcd.io/etcd/server/v3/embed"
	"go.uber.org/zap"
)

// StartEtcd runs an etcd with its data in dir, and returns its URL. A crash of the machine may lose that data.
func StartEtcd(dir string) (address string, stop func(), err error) {
	anyPort := []url.URL{{Scheme: "http", Host: loopback + ":0"}}
	config := embed.NewConfig()
	config.Dir = dir
	config.ListenClientUrls, config.AdvertiseClientUrls = anyPort, anyPort
	config.ListenPeerUrls, config.AdvertisePeerUrls = anyPort, anyPort
	config.InitialCluster = config.InitialClusterFromName(config.Name)
	config.EnableGRPCGateway = false
	config.UnsafeNoFsync = true
	// A single member has nobody to wait for before it elects itself.
	config.TickMs, config.ElectionMs = 20, 200
	config.ZapLoggerBuilder = embed.NewZapLoggerBuilder(zap.NewNop())
	etcd, err := embed.StartEtcd(config)
	if err != nil {
		return "", nil, err
	}
	select {
	case <-etcd.Server.ReadyNotify():
		return "http://" + etcd.Clients[0].Addr().String(), etcd.Close, nil
	case err := <-etcd.Err():
		etcd.Close()
		return "", nil, err
	}
}
